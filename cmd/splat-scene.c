#include "cli/cli.h"
#include "scene/pack.h"
#include "scene/survey.h"

static const Tool tool = {
    .name = "splat-scene",
    .summary = "Reads a scene's text, and packs it with all that it names into one stream.",
    .example = "splat-scene table.scene | splat-render | splat-taa > table.png",
    .shared = CLI_COMPRESS | CLI_DEPS,
};

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    Scene scene = {0};
    Survey survey;
    cli_parse(&cli, &tool, argc, argv);

    const bool ok =
        cli_open(&cli, &err) && output_allow_binary(&cli.out, &err)
        && scene_from_text(&scene, cli.in, &err) && survey_scene(&survey, &scene, 1, false, &err)
        && stage_rehearse(&scene, &survey, &err) && pack_write(&cli.writer, &scene, &err)
        && cli_write_deps(&cli, &scene.text, &err) && cli_commit(&cli, &err);
    report_count(&cli.report, "instances", (double)scene.instance_count);
    report_count(&cli.report, "assets", (double)scene.store.asset_count);

    scene_free(&scene);
    return cli_finish(&cli, ok, &err);
}
