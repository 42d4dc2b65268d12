/* Light goes from facets to probes and back until it has settled. Early bounces need few rays: each
 * facet's noise is one among the hundreds that a probe sees at the end. */
#include "bake/oven.h"
#include "base/memory.h"

extern const Shader shader_bake_direct, shader_bake_bounce, shader_bake_gather, shader_bake_glow;

enum { EARLY_RAYS = 32, LATE_RAYS = 64, GLOW_RAYS = 256, MOST_EARLY_BOUNCES = 30 };
enum { FEWEST_FINAL_RAYS = 256, MOST_FINAL_RAYS = 1024 };
/* A probe in the open lights only fog and what moves, and gets one in so many of the last rays. */
enum { OPEN_THRIFT = 4 };
enum { SHADOW_PIXELS = 768 };

/* Light has settled when a bounce changes the probes by less than this share, in the mean. */
static const double SETTLED = 0.025;

/* The last bounce gets enough rays to leave about this much noise, before it is smoothed. */
static const double FINAL_NOISE = 0.035;

/* Shares of the whole job: at the start, after the early bounces, and at the end. */
static const double BEGUN = 0.1, WARM = 0.35, DONE = 0.8;

typedef struct Solver {
    Oven *oven;
    Rasteriser rasteriser;
    Lights lights;
    size_t probe_count;
    GpuBuffer lookouts, glows, sums, beacons, readback;
    /* Where the lookouts of each setting and chart begin. */
    size_t starts[SETTING_BURIED][CHART_LIMIT + 1];
    float *brightness;  /* of each probe, a bounce ago */
    double done, share; /* of the whole job: so far, and for each ray */
} Solver;

bool oven_run(const Oven *oven, const Shader *shader, const Shell *shell, SurfelArguments arguments,
              Error *err)
{
    arguments.shell = shell->buffer.address;
    for (; arguments.first < shell->grid.count; arguments.first += (uint)oven_batch(oven)) {
        gpu_run(
            oven->gpu, shader, &arguments, sizeof arguments,
            DIVIDE_UP(LESSER(shell->grid.count - arguments.first, oven_batch(oven)), BAKE_GROUP));
        if (!gpu_submit(NULL, oven->gpu, err))
            return false;
    }
    return true;
}

static bool light_directly(Solver *s, Error *err)
{
    Oven *oven = s->oven;
    for (const Shell *shell = oven->shells; shell < oven->shells + oven->shell_count; shell++) {
        const ShellGrid *grid = &shell->grid;
        const View camera =
            view_over((Box){grid->corner, add3(grid->corner, scale3(grid->size, grid->cell))},
                      (uint)SHADOW_PIXELS);
        if (!lights_set(
                &s->lights, &s->rasteriser,
                &(LightsRequest){&oven->stage, &oven->world, &camera, .worlds = oven->worlds}, err)
            || !oven_run(oven, &SHADER_WITH(shader_bake_direct, s->lights.features), shell,
                         (SurfelArguments){.lighting = s->lights.buffer.address}, err))
            return false;
    }
    if (!s->rasteriser.tally.size)
        return true;
    draw_copy_totals(&s->rasteriser, &s->readback, 0);
    return gpu_finish(oven->gpu, err) && draw_check_totals(s->readback.mapped, err);
}

static bool reflect(const Solver *s, Error *err)
{
    const Oven *oven = s->oven;
    for (const Shell *shell = oven->shells; shell < oven->shells + oven->shell_count; shell++)
        if (!oven_run(oven, &SHADER_WITH(shader_bake_bounce, LIGHT_PROBES), shell,
                      (SurfelArguments){.lighting = s->lights.buffer.address}, err))
            return false;
    return true;
}

static bool send_lookouts(Solver *s, Error *err)
{
    const Oven *oven = s->oven;
    Lookout *lookouts = memory_array(s->probe_count, sizeof *lookouts, err);
    size_t count = 0;
    for (Setting setting = 0; lookouts && setting < SETTING_BURIED; setting++) {
        for (uint32_t chart = 0; chart < oven->baked.chart_count; chart++) {
            const ProbeGrid grid = probes_lattice(&oven->world, &oven->baked, chart);
            const Site *sites = oven->sites + grid.first;
            s->starts[setting][chart] = count;
            for (uint32_t i = 0; i < site_count(&grid); i++)
                if (sites[i].setting == setting)
                    lookouts[count++] = (Lookout){
                        add3(grid.corner,
                             scale3(add3(site_place(&grid, i), sites[i].moved), grid.spacing)),
                        grid.first + i};
        }
        s->starts[setting][oven->baked.chart_count] = count;
    }
    if (count > 0)
        gpu_write(oven->gpu, &s->lookouts, 0, lookouts, count * sizeof *lookouts);
    free(lookouts);
    return !err->failed;
}

static size_t count_of(const Solver *s, Setting setting)
{
    return s->starts[setting][s->oven->baked.chart_count] - s->starts[setting][0];
}

/* It waits for the submission before each one, so that progress is of work done. */
static bool send_rays(Solver *s, const Shader *shader, GatherArguments arguments, size_t first,
                      size_t end, Error *err)
{
    Oven *oven = s->oven;
    GpuTicket before = 0, ticket = 0;
    for (; first < end; first += arguments.count) {
        arguments.lookouts = s->lookouts.address + first * sizeof(Lookout);
        arguments.count = (uint)LESSER(end - first, oven_batch(oven));
        for (arguments.slice = 0; arguments.slice < arguments.rays / SLICE_RAYS;
             arguments.slice++) {
            gpu_run(oven->gpu, shader, &arguments, sizeof arguments,
                    DIVIDE_UP(arguments.count, BAKE_GROUP));
            if (!gpu_submit(&ticket, oven->gpu, err) || !gpu_wait(oven->gpu, before, err))
                return false;
            before = ticket;
            report_count(oven->report, "rays", (double)arguments.count * SLICE_RAYS);
            report_progress(oven->report, s->done += s->share * arguments.count * SLICE_RAYS);
        }
    }
    return true;
}

static bool gather(Solver *s, const Shader *shader, Setting setting, uint rays, Error *err)
{
    const Oven *oven = s->oven;
    const Shell *far = &oven->shells[oven->shell_count - 1];
    const bool grounded = oven->stage.ground.kind == GROUND_MATTE;
    GatherArguments arguments = {
        .far = far->buffer.address,
        .lighting = s->lights.buffer.address,
        .glows = s->glows.address,
        .sums = s->sums.address,
        .beacons = s->beacons.address,
        .horizon = far->grid.values + (far->grid.count - grounded) * sizeof(uint32_t),
        .beacon_count = oven->beacon_count,
        .rays = rays,
    };
    const uint32_t features = shader == &shader_bake_glow ? 0
                                                          : (s->lights.features & LIGHT_PANORAMA)
                                                                | (grounded ? GATHER_GROUND : 0);
    for (uint32_t i = 0; i < oven->baked.chart_count; i++) {
        arguments.near = oven->shells[i].buffer.address;
        if (!send_rays(s,
                       &SHADER_WITH(*shader, features | (&oven->shells[i] == far ? 0 : GATHER_FAR)),
                       arguments, s->starts[setting][i], s->starts[setting][i + 1], err))
            return false;
    }
    return true;
}

/* NULL on failure. It lasts until the next. */
static const Gathered *read_back(const Solver *s, const GpuBuffer *buffer, Error *err)
{
    gpu_copy(s->oven->gpu, &s->readback, 0, buffer, 0, s->probe_count * sizeof(Gathered));
    return gpu_finish(s->oven->gpu, err) ? s->readback.mapped : NULL;
}

static void bury(const Solver *s, const Gathered *sums, float most_backs)
{
    for (size_t i = 0; i < s->probe_count; i++)
        if (sums[i].backs > most_backs)
            s->oven->sites[i].setting = SETTING_BURIED;
}

/* The first bounce shows which probes lie deep in solids, and need no more rays. */
static bool weed(Solver *s, Error *err)
{
    const Gathered *sums = send_lookouts(s, err)
                                   && gather(s, &shader_bake_gather, SETTING_NEAR, EARLY_RAYS, err)
                                   && gather(s, &shader_bake_gather, SETTING_OPEN, EARLY_RAYS, err)
                               ? read_back(s, &s->sums, err)
                               : NULL;
    if (sums)
        bury(s, sums, 2 * MOST_BACKS);
    return sums && send_lookouts(s, err);
}

/* Of the probes near surfaces, since the last call. */
static double mean_change(const Solver *s, const Gathered *sums)
{
    double change = 0, lit = 0;
    for (size_t i = 0; i < s->probe_count; i++) {
        const float now = length(sums[i].light.mean);
        if (s->oven->sites[i].setting == SETTING_NEAR && now > 0) {
            change += minf(absf(now - s->brightness[i]) / now, 1);
            lit++;
        }
        s->brightness[i] = now;
    }
    return change / fmax(lit, 1);
}

/* Every early bounce sends the same rays, so that only the light changes. */
static bool settle(Solver *s, Error *err)
{
    double change = 1;
    for (int i = 0; i < MOST_EARLY_BOUNCES && change > SETTLED; i++) {
        s->share = (WARM - s->done) / 4 / fmax((double)count_of(s, SETTING_NEAR) * EARLY_RAYS, 1);
        const Gathered *sums =
            gather(s, &shader_bake_gather, SETTING_NEAR, EARLY_RAYS, err) && reflect(s, err)
                ? read_back(s, &s->sums, err)
                : NULL;
        if (!sums)
            return false;
        change = i == 0 ? 1 : mean_change(s, sums);
        report_count(s->oven->report, "bounces", 1);
    }
    return true;
}

static bool gather_all(Solver *s, const Shader *shader, uint rays, double until, Error *err)
{
    s->share = (until - s->done)
               / fmax(rays
                          * ((double)count_of(s, SETTING_NEAR)
                             + (double)count_of(s, SETTING_OPEN) / OPEN_THRIFT),
                      1);
    return gather(s, shader, SETTING_NEAR, rays, err)
           && gather(s, shader, SETTING_OPEN, rays / OPEN_THRIFT, err);
}

/* A bounce with other rays shows how noisy the early ones were. An even spread of rays gains by
 * about the 3/4 power of their number. Returns how many the last bounce needs; zero on failure. */
static uint rehearse(Solver *s, Error *err)
{
    s->share = 0;
    const Gathered *sums =
        gather(s, &shader_bake_gather, SETTING_NEAR, LATE_RAYS, err) && reflect(s, err)
            ? read_back(s, &s->sums, err)
            : NULL;
    if (!sums)
        return 0;
    const double step = OPEN_THRIFT * SLICE_RAYS,
                 rays = EARLY_RAYS * pow(mean_change(s, sums) / FINAL_NOISE, 4.0 / 3);
    return (uint)fmin(fmax(step * ceil(rays / step), FEWEST_FINAL_RAYS), MOST_FINAL_RAYS);
}

static bool finish(Solver *s, Error *err)
{
    Oven *oven = s->oven;
    const uint rays = rehearse(s, err);
    const Gathered *sums = rays > 0 && gather_all(s, &shader_bake_gather, rays, DONE, err)
                               ? read_back(s, &s->sums, err)
                               : NULL;
    report_count(oven->report, "bounces", 2);
    report_count(oven->report, "final_rays", rays);
    if (!sums)
        return false;
    bury(s, sums, MOST_BACKS);
    for (size_t i = 0; i < s->probe_count; i++)
        oven->light[i] = gathered_light(sums[i], (Gathered){0});
    const Gathered *glows =
        oven_smooth(oven, oven->light, err) ? read_back(s, &s->glows, err) : NULL;
    for (size_t i = 0; glows && i < s->probe_count; i++)
        oven->light[i] = harmonics_mix(oven->light[i], 1, glows[i].light, 1);
    return glows != NULL;
}

static bool prepare(Solver *s, Error *err)
{
    Oven *oven = s->oven;
    Gpu *gpu = oven->gpu;
    const size_t bytes = s->probe_count * sizeof(Gathered);
    s->brightness = memory_zeroed(s->probe_count, sizeof(float), err);
    if (!s->brightness
        || !gpu_reserve(&s->lookouts, gpu, s->probe_count * sizeof(Lookout), GPU_LOCAL, "probes",
                        err)
        || !gpu_reserve(&s->glows, gpu, bytes, GPU_LOCAL, "probes", err)
        || !gpu_reserve(&s->sums, gpu, bytes, GPU_LOCAL, "probes", err)
        || !gpu_reserve(&s->readback, gpu, bytes, GPU_READBACK, "probes", err)
        || !gpu_reserve(&s->beacons, gpu, sizeof oven->beacons, GPU_LOCAL, "probes", err))
        return false;
    gpu_fill(gpu, &s->glows, 0, bytes, 0);
    gpu_fill(gpu, &s->sums, 0, bytes, 0);
    gpu_write(gpu, &s->beacons, 0, oven->beacons, sizeof oven->beacons);
    return probes_send(&s->lights.probes, &oven->world, &oven->baked, oven->probes, err);
}

bool oven_light(Oven *oven, Error *err)
{
    Solver s = {oven, .rasteriser = {.gpu = oven->gpu}, .probe_count = baked_probes(&oven->baked),
                .done = BEGUN};
    const bool ok = prepare(&s, err) && light_directly(&s, err) && weed(&s, err)
                    && (oven->beacon_count == 0
                        || gather_all(&s, &shader_bake_glow, GLOW_RAYS, (BEGUN + WARM) / 2, err))
                    && settle(&s, err) && finish(&s, err);
    lights_free(&s.lights);
    marcher_free(&s.rasteriser.marcher);
    free(s.brightness);
    return ok;
}
