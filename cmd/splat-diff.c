#include <unistd.h>

#include "cli/cli.h"
#include "diff/compare.h"

static double tolerance = 1;
static bool json;

static const Tool tool = {
    .name = "splat-diff",
    .summary = "Compares splats by surface and colour, or pictures by their worst small region.\n"
               "Exits 0 if they are alike, 1 if not, 2 on trouble. -o writes a heat map.",
    .example = "splat-diff old.png new.png -o heat.png",
    .shared = CLI_FRAMES,
    .compares = true,
    .options =
        (const Option[]){
            {0, "tolerance", "T", "allow T voxels, and T times the usual gap in colour (1)",
             option_number, &tolerance, 0, .max = 1e6},
            {0, "json", NULL, "write all the figures, as one JSON object", option_flag, &json,
             .unrecorded = true},
            {0},
        },
};

/* On standard output, unless the heat map is there. */
static bool tell(const Comparison *comparison, const Cli *cli, Error *err)
{
    Output out = cli->output_path && !cli->out.pattern
                     ? (Output){.name = "stderr", .fd = STDERR_FILENO}
                     : (Output){.name = "stdout", .fd = STDOUT_FILENO};
    if (!json)
        return comparison_print(&out, comparison, err);
    Facts facts;
    if (facts_begin(&facts, true, err)) {
        comparison_describe(&facts, comparison);
        facts_write(&facts, &out, err);
    }
    facts_free(&facts);
    return !err->failed;
}

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);

    Error err = {0};
    Comparison comparison = {(float)tolerance, cli.output_path ? &cli.writer : NULL,
                             .report = &cli.report};
    const bool ok = cli_open(&cli, &err)
                    && (!cli.output_path || output_allow_binary(&cli.out, &err))
                    && comparison_run(&comparison, cli.in, &cli.frames, &err)
                    && tell(&comparison, &cli, &err) && cli_commit(&cli, &err);

    const bool differ = ok && !comparison.alike;
    report_count(&cli.report, "frames", (double)comparison.count);
    comparison_free(&comparison);
    const int status = cli_finish(&cli, ok, &err);
    return differ ? 1 : status;
}
