#include "light/probes.h"

#include "base/memory.h"
#include "light/atlas.h"

_Static_assert(FENCE_LIMIT == PROBE_FENCES, "LightProbe.fences");

ProbeGrid probes_lattice(const World *world, const Baked *baked, uint32_t chart)
{
    const BakedChart *own = &baked->charts[chart];
    return (ProbeGrid){world_point(world, own->corner),
                       (float)own->spacing,
                       {(float)own->x - 1, (float)own->y - 1, (float)own->z - 1},
                       (uint)baked_probes(&(Baked){baked->charts, .chart_count = chart})};
}

bool probes_send(Probes *probes, const World *world, const Baked *baked, const LightProbe *all,
                 Error *err)
{
    ProbeGrid lattices[CHART_LIMIT];
    for (uint32_t i = 0; i < baked->chart_count; i++)
        lattices[i] = probes_lattice(world, baked, i);
    const size_t bytes = baked_probes(baked) * sizeof *all;
    if (!gpu_reserve(&probes->lattices, world->gpu, sizeof lattices, GPU_LOCAL, "probes", err)
        || !gpu_reserve(&probes->probes, world->gpu, bytes, GPU_LOCAL, "probes", err))
        return false;
    gpu_write(world->gpu, &probes->lattices, 0, lattices, baked->chart_count * sizeof *lattices);
    gpu_write(world->gpu, &probes->probes, 0, all, bytes);
    probes->set = (ProbeSet){
        probes->lattices.address, probes->probes.address, {1, 0}, .count = baked->chart_count};
    return true;
}

static bool send_bake(Probes *probes, const World *world, const Baked *baked, Error *err)
{
    const size_t count = baked_probes(baked);
    Harmonics *light = atlas_decode(baked, err);
    LightProbe *all = memory_zeroed(count, sizeof *all, err);
    const uint32_t *fence = baked->fences;
    for (size_t i = 0; light && all && i < count; i++) {
        const bool buried = baked->fence_counts[i] == BURIED;
        for (uint32_t k = 0; k < PROBE_FENCES; k++)
            all[i].fences[k] = k < fences_in(baked->fence_counts[i]) ? *fence++ : NO_FENCE;
        all[i] = probe_with_light(all[i], light[i], buried);
    }
    const bool ok = light && all && probes_send(probes, world, baked, all, err);
    free(light);
    free(all);
    return ok;
}

bool probes_set(Probes *probes, const World *world, const Stage *stage, Error *err)
{
    const Baked *baked = &world->scene->baked;
    if (baked->chart_count == 0)
        return true;
    if (probes->set.count == 0 && !send_bake(probes, world, baked, err))
        return false;
    const double angle = stage->turn * (M_PI / 180);
    probes->set.turn = vec2((float)cos(angle), (float)sin(angle));
    return true;
}
