#include "post/post.h"

static PostOptions options;

static const Tool tool = {
    .name = "splat-taa",
    .summary = "Reads the noisy frames of splat-render, blends each with those before it,\n"
               "and writes images.",
    .example = "splat-render mug.vq | splat-taa -o mug.png",
    .formats = POST_FORMATS,
    .shared = CLI_COMPRESS | CLI_DEVICE | CLI_FRAMES,
    .options = (const Option[]){POST_OPTIONS(options), {0}},
};

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);
    return post_main(&cli, &options);
}
