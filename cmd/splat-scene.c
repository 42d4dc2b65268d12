#include "cli/cli.h"
#include "info/needs.h"
#include "scene/pack.h"
#include "scene/survey.h"
#include "scene/worlds.h"

static bool listing;

static const Option options[] = {
    {0, "list", NULL, "only name the files that it needs, made or not", option_flag,
     .target = &listing},
    {0},
};

static const Tool tool = {
    .name = "splat-scene",
    .summary = "Reads a scene's text, and packs it with all that it names into one stream.",
    .example = "splat-scene table.scene | splat-render | splat-taa > table.png",
    .shared = CLI_COMPRESS | CLI_DEPS,
    .options = options,
    .reads_text = true,
};

static bool list(Cli *cli, Error *err)
{
    if (!scene_needs(&cli->sources, cli->in, err) || !paths_sort(&cli->sources, err))
        return false;
    FOR_EACH_PATH (file, &cli->sources)
        if (!output_print(&cli->out, err, "%s\n", file))
            return false;
    return true;
}

static bool pack(Cli *cli, Error *err)
{
    Scene scene = {0};
    Survey surveys[WORLD_LIMIT];
    const bool ok = output_allow_binary(&cli->out, err) && scene_from_text(&scene, cli->in, err)
                    && survey_worlds(surveys, &scene, 1, false, err)
                    && pack_write(&cli->writer, &scene, err)
                    && worlds_files(&cli->sources, scene.worlds, err);
    report_count(&cli->report, "instances", (double)scene.instance_count);
    report_count(&cli->report, "assets", scene.store ? (double)scene.store->asset_count : 0);
    scene_free(&scene);
    return ok;
}

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    cli_parse(&cli, &tool, argc, argv);
    if (listing && cli.writer.codec != CODEC_NONE)
        cli_misuse(&cli, "-z compresses only streams; leave it out of --list");
    if (listing && cli.output_path
        && frames_name((char[PATH_MAX]){0}, PATH_MAX, cli.output_path, 1))
        cli_misuse(&cli, "one list serves all frames; leave the frame number out of -o");

    const bool ok =
        cli_open(&cli, &err) && (listing ? list : pack)(&cli, &err) && cli_commit(&cli, &err);
    return cli_finish(&cli, ok, &err);
}
