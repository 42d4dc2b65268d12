#include "bake/bake.h"

#include <unistd.h>

#include "bake/beacons.h"
#include "bake/oven.h"
#include "bake/placement.h"
#include "base/memory.h"
#include "scene/chart.h"
#include "scene/pack.h"
#include "scene/spill.h"
#include "scene/survey.h"
#include "scene/worlds.h"

/* A chart's shell has this many cells to a spacing, while it has no more than so many in all, and
 * reaches this many spacings past it. The whole world's, for rays that go on, has fewer. */
static const float CELLS_PER_SPACING = 3, NEAR_CELLS = 1 << 24, NEAR_MARGIN = 1.5f,
                   FAR_CELLS = 1 << 19;
/* Glowing water counts out to this many times the size of the world. */
static const float POOL_REACH = 1.5f;
/* Beacons need be no smaller than this many spacings. */
static const float BEACON_SPACINGS = 2;
/* The automatic camera, which the studio's lights follow, is placed for this shape of picture. */
static const double ASPECT = 16.0 / 9;

/* Charts of one spacing keep their order. */
static void sort_finest_first(BakedChart *charts, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t k = i; k > 0 && charts[k].spacing < charts[k - 1].spacing; k--) {
            const BakedChart finer = charts[k];
            charts[k] = charts[k - 1];
            charts[k - 1] = finer;
        }
}

static bool choose_charts(Baked *baked, const Scene *scene, const Survey *survey, Error *err)
{
    baked->charts = memory_array(CHART_LIMIT, sizeof(BakedChart), err);
    if (!baked->charts
        || !(scene->probe_box_count > 0
                 ? charts_of_lines(baked->charts, &baked->chart_count, scene, err)
                 : charts_place(baked->charts, &baked->chart_count, scene, survey, err)))
        return false;
    sort_finest_first(baked->charts, baked->chart_count);
    return true;
}

/* All that stands still, and as much of a matte ground as that could shade. */
static Box world_box(const Oven *oven, const ShellRequest *request)
{
    Box box = oven->world.all.box;
    if (box_is_empty(box) || !request->has_ground)
        return box;
    const float reach = minf(2 * maxf(box.max.y - request->ground, 0), box_longest(box));
    const Box wide = box_grown(box, reach);
    return (Box){
        {wide.min.x, clampf(request->ground - 0.01f * reach, wide.min.y, box.max.y), wide.min.z},
        {wide.max.x, box.max.y, wide.max.z}};
}

static bool add_shell(Oven *oven, ShellRequest *request, Box box, float cell, float most_cells,
                      Error *err)
{
    Shell *shell = &oven->shells[oven->shell_count++];
    request->box = box;
    request->cell = shell_cell_for(box, cell, most_cells);
    const bool ok = shell_build(shell, request, err);
    report_count(oven->report, "facets", shell->grid.count);
    return ok;
}

/* The last shell gains a surfel far out on a matte ground, which stands for the rest of it. */
static bool build_shells(Oven *oven, ShellRequest *request, Error *err)
{
    for (uint32_t i = 0; i < oven->baked.chart_count; i++) {
        const ProbeGrid grid = probes_lattice(&oven->world, &oven->baked, i);
        const Box box = {grid.corner, add3(grid.corner, scale3(grid.last, grid.spacing))};
        if (!add_shell(oven, request, box_grown(box, NEAR_MARGIN * grid.spacing),
                       grid.spacing / CELLS_PER_SPACING, NEAR_CELLS, err)
            || !sites_choose(oven->sites + grid.first, oven->probes + grid.first, &grid,
                             &oven->shells[i], request->has_ground ? request->ground : -INFINITY,
                             err))
            return false;
    }
    const Box solids = world_box(oven, request);
    const Box world = request->pools.count
                          ? pools_join(&request->pools, box_join(solids, request->box), POOL_REACH)
                          : solids;
    const Box joined = box_join(world, request->box);
    if (!SAME_BYTES(&joined, &request->box, 1)
        && !add_shell(oven, request, world, request->cell, FAR_CELLS, err))
        return false;
    const float away = 16 * box_longest(joined);
    if (request->has_ground)
        shell_add_surfel(&oven->shells[oven->shell_count - 1],
                         (Surfel){{joined.min.x - away, request->ground, joined.min.z - away},
                                  normal_pack(vec3(0, 1, 0)),
                                  .albedo = rgb9e5_pack(request->ground_colour)});
    return true;
}

static bool prepare(Oven *oven, Error *err)
{
    const World *world = &oven->world;
    const Scene *scene = world->scene;
    const Ground *ground = &oven->stage.ground;
    const size_t probes = baked_probes(&oven->baked);
    Exhibit *exhibits = memory_array(scene->instance_count, sizeof *exhibits, err);
    size_t count = 0; /* light passes through skins, and a shell could only be of a whole model */
    for (size_t i = 0; exhibits && i < scene->instance_count; i++)
        if (!(world->instances[i].flags & (INSTANCE_SKINS | INSTANCE_CUT)))
            exhibits[count++] = (Exhibit){
                &scene->store->held[scene->store->assets[scene->instances[i].asset].frames->slot]
                     .model,
                &world->instances[i]};
    ShellRequest request = {exhibits, count, .has_ground = ground->kind == GROUND_MATTE,
                            .ground = world_point(world, (Point){0, ground->height, 0}).y,
                            .ground_colour = point_narrow(ground->colour)};
    pools_find(&request.pools, &oven->stage, world->survey);
    oven->sites = memory_array(probes, sizeof(Site), err);
    oven->probes = memory_zeroed(probes, sizeof(LightProbe), err);
    oven->light = memory_array(probes, sizeof(Harmonics), err);
    bool ok = !err->failed && build_shells(oven, &request, err)
              && beacons_find(oven->beacons, &oven->beacon_count, oven->shells, oven->shell_count,
                              BEACON_SPACINGS * (float)oven->baked.charts->spacing, err);
    for (uint32_t i = 0; ok && i < oven->shell_count; i++)
        ok = shell_send(&oven->shells[i], oven->gpu, err);
    report_count(oven->report, "probes", (double)probes);
    free(exhibits);
    return ok;
}

/* The instances that change come first, and are hidden meanwhile. */
static bool bake_probes(Oven *oven, Scene *scene, Error *err)
{
    const size_t changing = scene->changing_count;
    const Moment moment = stage_moment(scene, scene->shots, scene->first, 0);
    scene->instances += changing;
    scene->instance_count -= changing;
    scene->changing_count = 0;

    double since = report_now();
    bool ok = world_set(&oven->world, &moment, err) && prepare(oven, err);
    report_lap(oven->report, "facets", &since);
    ok = ok && oven_light(oven, err);
    report_lap(oven->report, "light", &since);
    ok = ok && oven_pack(oven, err);
    report_lap(oven->report, "atlas", &since);

    scene->instances -= changing;
    scene->instance_count += changing;
    scene->changing_count = changing;
    return ok;
}

/* All of a scene's worlds at its first frame, since each may light another. */
typedef struct Bakery {
    Survey surveys[WORLD_LIMIT];
    Stage stages[WORLD_LIMIT];
    World worlds[WORLD_LIMIT];
    const World *pointers[WORLD_LIMIT];
    Residents residents;
} Bakery;

static bool set_bakery(Bakery *bakery, Gpu *gpu, Scene *first, Error *err)
{
    const Worlds *all = first->worlds;
    Stage *stages[WORLD_LIMIT];
    bool ok = survey_worlds(bakery->surveys, first, ASPECT, true, err);
    for (uint32_t i = 0; ok && i < all->count; i++) {
        Scene *scene = all->scenes[i];
        const Moment moment = stage_moment(scene, scene->shots, scene->first, 0);
        bakery->worlds[i] =
            (World){gpu, scene, &bakery->surveys[i], .residents = &bakery->residents};
        bakery->pointers[i] = &bakery->worlds[i];
        stages[i] = &bakery->stages[i];
        ok = stage_set(stages[i], scene, &bakery->surveys[i], &moment, err)
             && (first->opening_count == 0 || world_set(&bakery->worlds[i], &moment, err));
    }
    for (uint32_t i = 0; ok && i < all->count; i++)
        spill_gather(stages, all->scenes[i]);
    return ok;
}

static bool bake_world(Baked *baked, Bakery *bakery, uint32_t number, Report *report, Error *err)
{
    const World *whole = &bakery->worlds[number];
    Scene *scene = whole->scene;
    Oven oven = {whole->gpu,
                 report,
                 {whole->gpu, scene, whole->survey, &bakery->residents, .held = true,
                  .omitted = INSTANCE_SKINS},
                 bakery->stages[number],
                 .worlds = bakery->pointers};
    bool ok =
        choose_charts(&oven.baked, scene, whole->survey, err) && bake_probes(&oven, scene, err);
    double since = report_now();
    ok = ok && oven_occlude(&oven, scene, err);
    report_lap(report, "occlusion", &since);

    *baked = oven.baked;
    for (uint32_t i = 0; i < oven.shell_count; i++)
        shell_free(&oven.shells[i]);
    world_free(&oven.world);

    free(oven.sites);
    free(oven.probes);
    free(oven.light);
    return ok;
}

static bool bake(Baked *bakes, Gpu *gpu, Scene *scene, Report *report, Error *err)
{
    Bakery *bakery = memory_zeroed(1, sizeof *bakery, err);
    if (!bakery)
        return false;
    const uint32_t count = scene->worlds->count;
    bool ok = set_bakery(bakery, gpu, scene, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        report_part(report, (double)i / count, (double)(i + 1) / count);
        ok = bake_world(&bakes[i], bakery, i, report, err);
    }
    for (uint32_t i = 0; i < count; i++) {
        world_free(&bakery->worlds[i]);
        stage_free(&bakery->stages[i]);
    }
    residents_free(&bakery->residents);
    free(bakery);
    return ok;
}

static bool spool_read(StreamReader *reader, Input *input, const Output *spool, const char *name,
                       Error *err)
{
    stream_reader_free(reader);
    input_close(input);
    *input = (Input){.name = name, .fd = spool->fd};
    lseek(spool->fd, 0, SEEK_SET);
    return stream_open(reader, input, STREAM_SCENE, NULL, err);
}

/* A bake goes before the models that it is made from, and a stream is read only once. So the scene
 * waits in a scratch file. */
bool bake_scene(StreamWriter *writer, Gpu *gpu, Scene *scene, const StreamReader *source,
                Report *report, Error *err)
{
    Output spool = {0};
    StreamWriter copier = {&spool, CODEC_NONE, .command = ""};
    Input input = {0};
    StreamReader reader = {0};
    Baked bakes[WORLD_LIMIT] = {0};
    const char *name = source->input->name;
    bool ok = pack_begin(writer, scene, source->commands, err) && output_open_scratch(&spool, err)
              && pack_write(&copier, scene, err) && stream_end(&copier, err);
    scene_free(scene);
    ok = ok && spool_read(&reader, &input, &spool, name, err)
         && scene_from_stream(scene, &reader, &(SceneChanges){0}, err)
         && bake(bakes, gpu, scene, report, err);
    const size_t count = ok ? scene->worlds->count : 0;
    scene_free(scene);
    ok = ok && spool_read(&reader, &input, &spool, name, err)
         && pack_write_baked(writer, bakes, count, &reader, err);

    for (size_t i = 0; i < WORLD_LIMIT; i++)
        baked_free(&bakes[i]);
    stream_reader_free(&reader);
    input_close(&input);
    stream_writer_free(&copier);
    output_close(&spool);
    return ok;
}
