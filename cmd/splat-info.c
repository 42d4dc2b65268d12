#include "cli/cli.h"
#include "info/info.h"

static bool json;

static const Tool tool = {
    .name = "splat-info",
    .summary = "Reads any stream to its end, and says what it holds and how it was made.",
    .example = "sdf-eval mug.sdf | splat-cluster | splat-vq | splat-info",
    .shared = CLI_FRAMES,
    .options =
        (const Option[]){
            {0, "json", NULL, "write one JSON object in place of text", option_flag,
             .target = &json},
            {0},
        },
};

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);

    Error err = {0};
    Facts facts = {0};
    const bool ok = cli_open(&cli, &err) && cli_read(&cli, STREAM_ANY, &err)
                    && facts_begin(&facts, json, &err)
                    && info_describe(&facts, &cli.reader, &cli.report, &err)
                    && output_frame(&cli.out, cli.reader.head.first, &err)
                    && facts_write(&facts, &cli.out, &err) && cli_commit(&cli, &err);

    facts_free(&facts);
    return cli_finish(&cli, ok, &err);
}
