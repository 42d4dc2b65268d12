#include <stdlib.h>

#include "bake/bake.h"
#include "cli/cli.h"

static OptionTexts lines;

static const Tool tool = {
    .name = "splat-bake",
    .summary =
        "Reads a packed scene or a model, and writes the scene with its indirect light baked.",
    .example = "splat-scene room.scene | splat-bake | splat-render | splat-taa > room.png",
    .shared = CLI_COMPRESS | CLI_DEVICE,
    .options =
        (const Option[]){
            {'e', "line", "LINE", "one more line of the scene; may be repeated", option_texts,
             .target = &lines},
            {0},
        },
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    Gpu *gpu = NULL;
    Scene scene = {0};
    cli_parse(&cli, &tool, argc, argv);

    const bool ok =
        cli_open(&cli, &err) && output_allow_binary(&cli.out, &err)
        && gpu_open(&gpu, &cli.device, &cli.report, &err)
        && stream_open(&cli.reader, cli.in, STORE_KINDS | STREAM_SCENE, NULL, &err)
        && scene_from_stream(&scene, &cli.reader,
                             &(SceneChanges){lines.texts, .line_count = lines.count}, &err)
        && bake_scene(&cli.writer, gpu, &scene, &cli.reader, &cli.report, &err)
        && cli_commit(&cli, &err);

    gpu_close(gpu);
    scene_free(&scene);
    free(lines.texts);
    return cli_finish(&cli, ok, &err);
}
