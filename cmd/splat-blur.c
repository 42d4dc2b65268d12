#include "post/post.h"

static PostOptions options = {.shutter = 0.5};

static const Tool tool = {
    .name = "splat-blur",
    .summary = "Reads frames, smears each along its motion, and writes images.",
    .example = "splat-render film.pack | splat-taa -f frames | splat-blur -o film.y4m",
    .formats = POST_FORMATS,
    .shared = CLI_COMPRESS | CLI_DEVICE | CLI_FRAMES,
    .options = (const Option[]){{0, "shutter", "F", "the share of a frame that it is open (0.5)",
                                 option_number, &options.shutter, .min = 0, .max = 4},
                                POST_OPTIONS(options),
                                {0}},
};

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);
    return post_main(&cli, &options);
}
