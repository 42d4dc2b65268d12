/* Taking a scene as far as the shaders, and checking what they trust, apart from its readers. */
#include "base/memory.h"
#include "fuzz.h"
#include "scene/journey.h"
#include "scene/spill.h"
#include "scene/survey.h"
#include "scene/worlds.h"

enum { REHEARSED_FRAMES = 4 };

static void check_splats(const Model *model, uint32_t cluster)
{
    Splat splats[CLUSTER_SPLATS];
    const uint32_t count = cluster_splat_count(model->clusters[cluster]);
    fuzz_expect(count <= CLUSTER_SPLATS, "a cluster's splats fit a workgroup");
    model_decode(splats, model, cluster);
    for (const Splat *s = splats; s < splats + count; s++)
        fuzz_expect(isfinite(s->position.x) && isfinite(s->position.y) && isfinite(s->position.z),
                    "a model's splats are finite");
}

static void check_model(const Model *model)
{
    /* In an array of just their size, the sanitiser sees any word that is read past the end. */
    Model tight = *model;
    Error err = {0};
    tight.words = memory_array(model->word_count, sizeof *tight.words, &err);
    Node *nodes = model_nodes(model, &err);
    if (!tight.words || !nodes)
        abort();
    if (model->word_count > 0)
        memcpy(tight.words, model->words, model->word_count * sizeof *tight.words);
    for (uint32_t i = 0; i < model->outline.clusters; i++) {
        const uint64_t first = nodes[i].first_child, end = first + nodes[i].child_count;
        fuzz_expect(first == end || (first > i && end <= model->outline.clusters),
                    "a cluster's children follow it, within the model");
        check_splats(&tight, i);
    }
    free(nodes);
    free(tight.words);
}

static bool pose_instances(Scene *scene, const Survey *survey, const Moment *moment, Error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scene->instance_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        Pose pose;
        uint32_t slot = 0;
        ok = stage_pose(&pose, scene, survey, instance, moment, err)
             && store_fetch(&slot, scene->store, instance->asset,
                            scene_model_frame(scene, instance, moment->frame), moment->frame, err);
        fuzz_expect(!ok || isfinite(affine_determinant(&pose.place)), "a placement is finite");
    }
    return ok;
}

static bool rehearse_frame(Stage *stages, const Scene *scene, const Survey *surveys, int32_t frame,
                           Error *err)
{
    const Worlds *worlds = scene->worlds;
    const Moment outer = stage_moment(scene, scene_shot(scene, frame), frame, 0.25);
    Stage *set[WORLD_LIMIT];
    for (uint32_t i = 0; i < worlds->count; i++) {
        const Moment moment = stage_moment_in(worlds->scenes[i], &outer);
        set[i] = &stages[i];
        if (!stage_set(set[i], worlds->scenes[i], &surveys[i], &moment, err)
            || !pose_instances(worlds->scenes[i], &surveys[i], &moment, err))
            return false;
    }
    for (uint32_t i = 0; i < worlds->count; i++)
        spill_gather(set, worlds->scenes[i]);
    return true;
}

bool fuzz_rehearse(Scene *scene, Error *err)
{
    Survey surveys[WORLD_LIMIT];
    Stage stages[WORLD_LIMIT] = {0};
    Journey journey = {0};
    const int32_t last = LESSER(scene->last, scene->first + REHEARSED_FRAMES - 1);
    bool ok =
        survey_worlds(surveys, scene, 1, true, err) && journey_plan(&journey, scene, surveys, err);
    for (int32_t frame = scene->first; ok && frame <= last; frame++) {
        ok = rehearse_frame(stages, scene, surveys, frame, err);
        fuzz_expect(journey_stay(&journey, frame)->world < scene->worlds->count,
                    "the camera is in a world");
    }
    for (size_t i = 0; ok && i < scene->store->held_count; i++)
        check_model(&scene->store->held[i].model);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        stage_free(&stages[i]);
    free(journey.stays);
    return ok && store_drain(scene->store, err);
}
