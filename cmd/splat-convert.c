#include "cli/cli.h"
#include "formats/ply_write.h"

static const Tool tool = {
    .name = "splat-convert",
    .summary = "Reads a points stream, and writes it as PLY.",
    .example = "sdf-eval mug.sdf | splat-convert -o mug.ply",
    .formats = "ply",
    .shared = CLI_FRAMES,
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    Points points = {0};
    cli_parse(&cli, &tool, argc, argv);

    bool ok = cli_open(&cli, &err) && output_allow_binary(&cli.out, &err)
              && cli_read(&cli, STREAM_POINTS, &err);
    while (ok && stream_next_frame(&cli.reader, &err))
        ok = points_read(&points, &cli.reader, &err)
             && output_frame(&cli.out, cli.reader.frame, &err)
             && ply_write(&cli.out, &points, &cli.reader.head, &err);
    ok = ok && cli_commit(&cli, &err);

    points_free(&points);
    return cli_finish(&cli, ok, &err);
}
