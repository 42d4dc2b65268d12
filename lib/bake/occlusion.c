/* Each model's occlusion of itself, out to about the spacing of the probes. It is found at the
 * facets of a fine shell, and each splat takes it from those about it. */
#include "bake/oven.h"
#include "base/memory.h"

extern const Shader shader_bake_occlusion, shader_bake_spread;

/* Cells in its reach, if all models together then have no more than so many facets. */
static const float FINEST_CELLS = 8, FEWEST_CELLS = 3, FACETS = 250000, MOST_CELLS = 1 << 26;
/* It reaches this many spacings, but no farther than this share of a model's size. */
static const float REACH_SPACINGS = 1.3f, LONGEST_REACH = 0.25f;
enum { SPREAD_CLUSTERS = 4096 };

/* Shares of the whole job, at the start and at the end. */
static const double BEGUN = 0.82, DONE = 0.99;

typedef struct Subject {
    const Model *model; /* NULL if the asset gets no occlusion */
    double log_scales, instances;
    float voxel, reach, cell;
} Subject;

typedef struct Hider {
    Oven *oven;
    Shell shell;
    GpuBuffer model, hidden, readback;
} Hider;

static bool note_instances(Subject *subjects, Scene *scene, const Survey *survey, Error *err)
{
    const Moment moment = stage_moment(scene, scene->shots, scene->first, 0);
    for (const SceneInstance *own = scene->instances;
         own < scene->instances + scene->instance_count; own++) {
        const StreamHead *head = &scene->store->assets[own->asset].head;
        Pose pose;
        if (head->kind == STREAM_BRICKS || head->first < head->last)
            continue;
        if (!stage_pose(&pose, scene, survey, own, &moment, err)
            || !store_fetch(&(uint32_t){0}, scene->store, own->asset, head->first, scene->first,
                            err))
            return false;
        subjects[own->asset].log_scales += log(fabs(affine_determinant(&pose.place))) / 3;
        subjects[own->asset].instances++;
    }
    for (size_t i = 0; i < scene->store->asset_count; i++) {
        const Asset *asset = &scene->store->assets[i];
        const Model *model =
            subjects[i].instances > 0 ? &scene->store->held[asset->frames->slot].model : NULL;
        subjects[i].model = model && model->outline.clusters > 0 ? model : NULL;
        subjects[i].voxel = (float)asset->head.voxel;
    }
    return true;
}

static Box box_of(const Subject *subject)
{
    const Outline *outline = &subject->model->outline;
    return box_grown((Box){outline->min, outline->max}, 2 * subject->voxel);
}

static double facets_of(const Subject *subject)
{
    const double side = subject->voxel / subject->cell;
    return subject->model ? subject->model->outline.splats * side * side : 0;
}

static void choose_cells(Subject *subjects, size_t count, double reach)
{
    double facets = 0;
    for (Subject *s = subjects; s < subjects + count; s++) {
        if (!s->model)
            continue;
        s->reach = (float)fmin(reach / exp(s->log_scales / s->instances),
                               LONGEST_REACH * box_longest(box_of(s)));
        s->cell = maxf(s->reach / FINEST_CELLS, 2 * s->voxel);
        facets += facets_of(s);
    }
    for (Subject *s = subjects; s < subjects + count; s++) {
        if (!s->model)
            continue;
        s->cell =
            shell_cell_for(box_of(s), s->cell * (float)sqrt(fmax(facets / FACETS, 1)), MOST_CELLS);
        s->reach = maxf(s->reach, FEWEST_CELLS * s->cell);
    }
}

/* Writes a word for each splat of some clusters, and returns the place after the last. */
static uint32_t *spread(uint32_t *words, const Hider *o, const Model *model, uint32_t first,
                        Error *err)
{
    Gpu *gpu = o->oven->gpu;
    const SpreadArguments arguments = {
        o->shell.buffer.address, o->model.address + first * sizeof(Cluster),
        o->model.address + model->outline.clusters * sizeof(Cluster), o->hidden.address,
        .count = LESSER(model->outline.clusters - first, SPREAD_CLUSTERS)};
    gpu_run(gpu, &shader_bake_spread, &arguments, sizeof arguments, arguments.count);
    gpu_copy(gpu, &o->readback, 0, &o->hidden, 0,
             arguments.count * sizeof(uint32_t[CLUSTER_SPLATS]));
    if (!gpu_finish(gpu, err))
        return NULL;
    for (size_t i = 0; i < arguments.count; i++) {
        const uint32_t count = cluster_splat_count(model->clusters[first + i]);
        memcpy(words, (const uint32_t *)o->readback.mapped + i * CLUSTER_SPLATS,
               count * sizeof *words);
        words += count;
    }
    return words;
}

static bool occlude(uint32_t *words, Hider *o, const Subject *subject, Error *err)
{
    Gpu *gpu = o->oven->gpu;
    const Model *model = subject->model;
    const Axes level = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Instance alone = {.to_world = {.axes = level},
                            .to_model = level,
                            .voxel = subject->voxel,
                            .stretch = 1,
                            .opacity = 1};
    const ShellRequest request = {&(Exhibit){model, &alone}, 1, box_of(subject),
                                  .cell = subject->cell};
    const size_t cluster_bytes = model->outline.clusters * sizeof(Cluster);
    shell_free(&o->shell);
    if (!shell_build(&o->shell, &request, err) || !shell_send(&o->shell, gpu, err)
        || !oven_run(o->oven, &shader_bake_occlusion, &o->shell,
                     (SurfelArguments){.reach = subject->reach}, err)
        || !gpu_reserve(&o->model, gpu, model_resident_bytes(model), GPU_LOCAL, "a model", err))
        return false;
    gpu_write(gpu, &o->model, 0, model->clusters, cluster_bytes);
    gpu_write(gpu, &o->model, cluster_bytes, model->words,
              model->word_count * sizeof *model->words);
    report_count(o->oven->report, "rays", (double)o->shell.grid.count * SLICE_RAYS);
    for (uint32_t first = 0; words && first < model->outline.clusters; first += SPREAD_CLUSTERS)
        words = spread(words, o, model, first, err);
    return words != NULL;
}

static bool occlude_all(Hider *o, const Subject *subjects, uint32_t count, Error *err)
{
    Baked *baked = &o->oven->baked;
    const size_t bytes = SPREAD_CLUSTERS * sizeof(uint32_t[CLUSTER_SPLATS]);
    baked->occlusions = memory_array(count, sizeof(Occlusion), err);
    bool ok = baked->occlusions
              && gpu_reserve(&o->hidden, o->oven->gpu, bytes, GPU_LOCAL, "occlusion", err)
              && gpu_reserve(&o->readback, o->oven->gpu, bytes, GPU_READBACK, "occlusion", err);
    for (uint32_t i = 0; ok && i < count; i++) {
        if (!subjects[i].model)
            continue;
        const uint32_t splats = subjects[i].model->outline.stored_splats;
        uint32_t *words = memory_array(splats, sizeof *words, err);
        baked->occlusions[baked->occlusion_count++] = (Occlusion){i, splats, words};
        ok = words && occlude(words, o, &subjects[i], err);
        report_progress(o->oven->report, BEGUN + (DONE - BEGUN) * (i + 1) / count);
    }
    return ok;
}

bool oven_occlude(Oven *oven, Scene *scene, Error *err)
{
    const size_t count = scene->store->asset_count;
    Hider hider = {.oven = oven};
    Subject *subjects = memory_zeroed(count, sizeof *subjects, err);
    bool ok = subjects && note_instances(subjects, scene, oven->world.survey, err);
    if (ok)
        choose_cells(subjects, count, REACH_SPACINGS * oven->baked.charts->spacing);
    ok = ok && occlude_all(&hider, subjects, (uint32_t)count, err);
    shell_free(&hider.shell);
    free(subjects);
    return ok;
}
