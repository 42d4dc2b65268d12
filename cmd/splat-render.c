#include <stdlib.h>

#include "cli/cli.h"
#include "render/render.h"

static bool parse_size(const Option *option, const char *text, Error *err)
{
    char *cross = NULL, *end = NULL;
    const long long width = strtoll(text, &cross, 10);
    const long long height = *cross == 'x' || *cross == 'X' ? strtoll(cross + 1, &end, 10) : 0;
    if (width < 1 || height < 1 || *end)
        return fail(err, "'%s' is no size; write one such as 1920x1080", text);
    if (width > PICTURE_SIDE_LIMIT || height > PICTURE_SIDE_LIMIT
        || width * height > PICTURE_PIXEL_LIMIT)
        return fail(err, "%s is past the limit of %d pixels a side and %d in all", text,
                    PICTURE_SIDE_LIMIT, PICTURE_PIXEL_LIMIT);
    *(ImageSize *)option->target = (ImageSize){(uint32_t)width, (uint32_t)height};
    return true;
}

static RenderOptions render = {.size = {1280, 720}, .samples = 4, .history = -1};
static OptionTexts lines;
static int turntable;

static const Tool tool = {
    .name = "splat-render",
    .summary = "Reads a model or a packed scene, and writes noisy frames for splat-taa.",
    .example = "splat-render -e 'sun from=1,2,1' -e sky mug.vq | splat-taa > mug.png",
    .shared = CLI_COMPRESS | CLI_DEVICE | CLI_FRAMES,
    .options =
        (const Option[]){
            {'s', "size", "WxH", "pixels across and down (1280x720)", parse_size,
             .target = &render.size},
            {'n', "samples", "N", "samples in each frame (4)", option_integer, &render.samples, 1,
             .max = RENDER_SAMPLE_LIMIT},
            {0, "history", "N", "earlier frames to blend (enough for 32 samples)", option_integer,
             &render.history, 0, .max = PICTURE_HISTORY_LIMIT},
            {'e', "line", "LINE", "one more line of the scene; may be repeated", option_texts,
             .target = &lines},
            {0, "turntable", "N", "one whole turn, in N frames", option_integer, &turntable, 1,
             .max = FRAME_LIMIT},
            {0, "pass", PASS_NAMES, "what to show (beauty)", option_word, .target = &render.pass},
            {0, "no-cull", NULL, "draw every finest splat in view, hidden or not", option_flag,
             .target = &render.no_cull},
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
    render.frames = &cli.frames;
    if (render.history < 0)
        render.history = render_usual_history(render.samples);

    /* --frames counts the scene's frames, which need not be the input's. */
    const bool ok =
        cli_open(&cli, &err) && output_allow_binary(&cli.out, &err)
        && gpu_open(&gpu, &cli.device, &cli.report, &err)
        && stream_open(&cli.reader, cli.in, STORE_KINDS | STREAM_SCENE, NULL, &err)
        && scene_from_stream(&scene, &cli.reader,
                             &(SceneChanges){lines.texts, lines.count, turntable}, &err)
        && render_film(&cli.writer, gpu, &scene, &cli.reader, &render, &cli.report, &err)
        && cli_commit(&cli, &err);

    gpu_close(gpu);
    scene_free(&scene);
    free(lines.texts);
    return cli_finish(&cli, ok, &err);
}
