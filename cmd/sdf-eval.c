#include "cli/cli.h"
#include "eval/eval.h"
#include "eval/volume.h"

static EvalOptions settings;
static int edit_lines;

static const Option options[] = {
    {'r', "resolution", "N", "voxels along the longest side (1000)", option_integer,
     &settings.resolution, 1, GRID_LIMIT, false},
    {0, "voxel", "SIZE", "the voxel's size instead (the sculpt's grid line)", option_number,
     &settings.voxel, 1e-15, 1e15, false},
    {0, "emit", "points|bricks", "splats, or the field near the surface (points)", option_word,
     .target = &settings.emit},
    {0, "edits", "N", "apply only the first N edits", option_integer, &edit_lines, 1, INT_MAX,
     false},
    {0, "heat", NULL, "colour by edits evaluated: blue 1, green 4, yellow 16, red 64", option_flag,
     .target = &settings.heat},
    {0},
};

static const Tool tool = {
    .name = "sdf-eval",
    .summary =
        "Reads a sculpt, a list of edits as text, and writes its surface as points or bricks.",
    .example = "echo add sphere radius=1 | sdf-eval -r 200 | splat-convert -o ball.ply",
    .shared = CLI_COMPRESS | CLI_DEVICE | CLI_FRAMES | CLI_DEPS,
    .options = options,
    .reads_text = true,
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    Sculpt sculpt = {0};
    cli_parse(&cli, &tool, argc, argv);
    if (settings.resolution && settings.voxel > 0)
        cli_misuse(&cli, "-r and --voxel both set the voxel's size; give one");
    settings.device = &cli.device;
    settings.frames = &cli.frames;

    double since = report_now();
    bool ok = cli_open(&cli, &err) && output_allow_binary(&cli.out, &err)
              && sculpt_read(&sculpt, &cli.in[0], (size_t)edit_lines, &err);
    report_lap(&cli.report, "read", &since);
    ok = ok && eval_write(&cli.writer, &sculpt, &settings, &cli.report, &err)
         && text_files(&cli.sources, &sculpt.text, &err) && cli_commit(&cli, &err);

    sculpt_free(&sculpt);
    return cli_finish(&cli, ok, &err);
}
