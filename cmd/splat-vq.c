#include "cli/cli.h"
#include "vq/vq.h"

static const Tool tool = {
    .name = "splat-vq",
    .summary = "Reads clusters, and writes them as a model of about 4.5 bytes a splat.",
    .example = "sdf-eval mug.sdf | splat-cluster | splat-vq -o mug.vq",
    .shared = CLI_COMPRESS | CLI_FRAMES,
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    cli_parse(&cli, &tool, argc, argv);

    const bool ok = cli_open_stage(&cli, STREAM_CLUSTERS, STREAM_MODEL, &err)
                    && vq_stream(&cli.writer, &cli.reader, &cli.report, &err)
                    && cli_commit(&cli, &err);
    return cli_finish(&cli, ok, &err);
}
