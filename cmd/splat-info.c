#include <stdlib.h>

#include "cli/cli.h"
#include "info/info.h"

static bool json;
static OptionTexts lines;
static int turntable;

static const Tool tool = {
    .name = "splat-info",
    .summary = "Reads any stream to its end, and says what it holds and how it was made.",
    .example = "sdf-eval mug.sdf | splat-cluster | splat-vq | splat-info",
    .shared = CLI_FRAMES,
    .options =
        (const Option[]){
            {0, "json", NULL, "write one JSON object in place of text", option_flag,
             .target = &json},
            {'e', "line", "LINE", "describe splat-render's scene, with this line; may be repeated",
             option_texts, .target = &lines},
            {0, "turntable", "N", "likewise, with one whole turn in N frames", option_integer,
             &turntable, 1, .max = FRAME_LIMIT},
            {0},
        },
};

static bool describe(Facts *facts, Cli *cli, Error *err)
{
    if (lines.count == 0 && turntable == 0)
        return cli_read(cli, STREAM_ANY, err)
               && info_describe(facts, &cli->reader, &cli->report, err);
    /* --frames counts the scene's frames, which need not be the input's. */
    return stream_open(&cli->reader, cli->in, STORE_KINDS | STREAM_SCENE, NULL, err)
           && info_describe_film(facts, &cli->reader,
                                 &(SceneChanges){lines.texts, lines.count, turntable}, &cli->frames,
                                 err);
}

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);

    Error err = {0};
    Facts facts = {0};
    const bool ok = cli_open(&cli, &err) && facts_begin(&facts, json, &err)
                    && describe(&facts, &cli, &err)
                    && output_frame(&cli.out, cli.reader.head.first, &err)
                    && facts_write(&facts, &cli.out, &err) && cli_commit(&cli, &err);

    facts_free(&facts);
    free(lines.texts);
    return cli_finish(&cli, ok, &err);
}
