#include "light/probes.h"

#include "base/memory.h"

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

static void unpack_fences(LightProbe *all, const Baked *baked)
{
    const uint32_t *next = baked->fences;
    for (size_t i = 0, count = baked_probes(baked); i < count; i++)
        for (uint32_t k = 0; k < PROBE_FENCES; k++)
            all[i].fences[k] =
                baked->fence_counts[i] != BURIED && k < baked->fence_counts[i] ? *next++ : NO_FENCE;
}

static vec3 band_of(vec3 texel, vec3 mean)
{
    return mul3(mean, sub3(scale3(texel, 1 / BAND_ZERO), vec3(1, 1, 1)));
}

/* `first` is the chart's first probe. */
static void unpack_chart(LightProbe *all, const Baked *baked, const BakedChart *chart, size_t first)
{
    const size_t band_blocks = baked_probes(baked) / BLOCK_TEXELS;
#pragma omp parallel for
    for (size_t block = 0; block < chart_probes(chart) / BLOCK_TEXELS; block++) {
        Block ambient, bands[BANDS];
        bc6h_decode(&ambient, &baked->ambient[first / BLOCK_TEXELS + block]);
        for (size_t i = 0; i < BANDS; i++)
            bc1_decode(&bands[i], baked->bands[i * band_blocks + first / BLOCK_TEXELS + block]);
        for (size_t i = 0; i < BLOCK_TEXELS; i++) {
            const size_t index = first + chart_probe_of(chart, block, i);
            const vec3 mean = scale3(ambient.texels[i], chart->gain);
            const Harmonics light = {mean, band_of(bands[0].texels[i], mean),
                                     band_of(bands[1].texels[i], mean),
                                     band_of(bands[2].texels[i], mean)};
            all[index] = probe_with_light(all[index], light, baked->fence_counts[index] == BURIED);
        }
    }
}

static bool send_bake(Probes *probes, const World *world, const Baked *baked, Error *err)
{
    LightProbe *all = memory_zeroed(baked_probes(baked), sizeof *all, err);
    if (!all)
        return false;
    unpack_fences(all, baked);
    for (size_t i = 0, first = 0; i < baked->chart_count;
         first += chart_probes(&baked->charts[i++]))
        unpack_chart(all, baked, &baked->charts[i], first);
    const bool ok = probes_send(probes, world, baked, all, err);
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
