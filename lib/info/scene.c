/* Describing a scene. */
#include "info/kinds.h"
#include "scene/worlds.h"

static void describe_bake(Facts *facts, const Baked *baked)
{
    const size_t probes = baked_probes(baked);
    size_t splats = 0;
    for (uint32_t i = 0; i < baked->occlusion_count; i++)
        splats += baked->occlusions[i].count;
    facts_count(facts, "probes", probes);
    facts_count(facts, "atlas_bytes", probes / BLOCK_TEXELS * (sizeof(Bc6h) + BANDS * sizeof(Bc1)));
    facts_count(facts, "fence_bytes", probes + baked->fence_count * sizeof(uint32_t));
    facts_count(facts, "occlusion_bytes", splats * sizeof(uint32_t));
    facts_open(facts, "charts");
    for (const BakedChart *chart = baked->charts; chart < baked->charts + baked->chart_count;
         chart++) {
        const Point corner = chart->corner;
        facts_open(facts, NULL);
        facts_numbers(facts, "corner", (double[]){corner.x, corner.y, corner.z}, 3, 10);
        facts_numbers(facts, "counts", (double[]){chart->x, chart->y, chart->z}, 3, 6);
        facts_numbers(facts, "spacing", &chart->spacing, 1, 6);
        facts_close(facts);
    }
    facts_close(facts);
}

static void describe_contents(Facts *facts, const Scene *scene)
{
    size_t models = 0;
    for (size_t i = 0; i < scene->store->asset_count; i++)
        models += scene->store->assets[i].head.kind != 0;
    facts_count(facts, "models", models);
    facts_count(facts, "images", scene->store->asset_count - models);
    facts_count(facts, "instances", scene->instance_count);
    facts_count(facts, "shots", scene->shot_count);
    if (scene->worlds->count > 1)
        facts_count(facts, "worlds", scene->worlds->count);
    if (scene->baked.chart_count > 0)
        describe_bake(facts, &scene->baked);
}

bool info_describe_film(Facts *facts, StreamReader *reader, const SceneChanges *changes,
                        const FrameList *wanted, Error *err)
{
    Scene scene = {0};
    bool ok = scene_from_stream(&scene, reader, changes, err);
    StreamHead film = {STREAM_SCENE, scene.first, scene.last, .fps = (float)scene.text.fps};
    ok = ok && frames_narrow(&film.first, &film.last, wanted, reader->input->name, err)
         && store_drain(scene.store, err);
    if (ok) {
        facts_text(facts, "kind", stream_kind_name(film.kind));
        describe_contents(facts, &scene);
        describe_stream(facts, &film, (size_t)frames_count(wanted, film.first, film.last), reader);
    }
    scene_free(&scene);
    return ok;
}
