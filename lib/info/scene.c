/* Describing a packed scene. */
#include "scene/scene.h"
#include "info/kinds.h"

bool describe_scene(Facts *facts, size_t *frames, StreamReader *reader, Report *report, Error *err)
{
    (void)report;
    Scene scene = {0};
    const bool ok = scene_from_stream(&scene, reader, &(SceneChanges){0}, err)
                    && store_drain(&scene.store, err);
    size_t models = 0;
    for (size_t i = 0; i < scene.store.asset_count; i++)
        models += scene.store.assets[i].head.kind != 0;
    facts_count(facts, "models", models);
    facts_count(facts, "images", scene.store.asset_count - models);
    facts_count(facts, "instances", scene.instance_count);
    facts_count(facts, "shots", scene.shot_count);
    *frames = (size_t)frames_count(reader->wanted, reader->head.first, reader->head.last);
    scene_free(&scene);
    return ok;
}
