#include "cli/cli.h"
#include "cluster/cluster.h"

static const Tool tool = {
    .name = "splat-cluster",
    .summary = "Reads points, and writes them as a tree of clusters with levels of detail.",
    .example = "sdf-eval mug.sdf | splat-cluster | splat-vq -o mug.vq",
    .shared = CLI_COMPRESS | CLI_FRAMES,
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    cli_parse(&cli, &tool, argc, argv);

    const bool ok = cli_open_stage(&cli, STREAM_POINTS, STREAM_CLUSTERS, &err)
                    && cluster_stream(&cli.writer, &cli.reader, &cli.report, &err)
                    && cli_commit(&cli, &err);
    return cli_finish(&cli, ok, &err);
}
