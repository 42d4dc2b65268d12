/* From the light that was found to what the stream holds. */
#include "bake/oven.h"
#include "base/memory.h"
#include "light/atlas.h"

/* A chart's brightest probe is stored as this. Halves below 2^-14 are evenly spaced, so black lies
 * only so far below it, and a block that holds both sides of a wall keeps some precision. */
static const float BRIGHTEST = 4;
/* A probe with less than this share of its light is marked as dark, and left out of its block. */
static const float DARKEST = 1e-6f;

/* Neighbours whose steps out of a solid differ by this many spacings may be on its two sides. */
static const float PARTED = 0.7f;
/* No noise makes one this many times as bright as the next. */
static const float UNLIKE = 3;

static bool sees(const Oven *oven, size_t probe, size_t other, vec3 step)
{
    const vec3 there = add3(step, oven->sites[other].moved);
    bool clear = oven->sites[other].setting != SETTING_BURIED;
    for (size_t i = 0; i < PROBE_FENCES; i++)
        clear &= before_fence(oven->probes[probe].fences[i], there) > 0;
    return clear;
}

static bool are_alike(const Oven *oven, const Harmonics *light, size_t a, size_t b, vec3 step)
{
    const float first = length(light[a].mean), second = length(light[b].mean);
    return maxf(first, second) < UNLIKE * minf(first, second)
           && length(sub3(oven->sites[a].moved, oven->sites[b].moved)) < PARTED
           && sees(oven, a, b, step) && sees(oven, b, a, scale3(step, -1));
}

/* A probe blends with its two neighbours along an axis, or with neither, so a slope is kept. */
static void smooth_along(Harmonics *out, const Harmonics *in, const Oven *oven,
                         const ProbeGrid *grid, vec3 axis)
{
    const size_t stride =
        (size_t)dot(axis, vec3(1, (grid->last.x + 1) * (grid->last.z + 1), grid->last.x + 1));
#pragma omp parallel for
    for (size_t i = grid->first; i < grid->first + site_count(grid); i++) {
        const float place = dot(site_place(grid, i - grid->first), axis);
        const bool blends = place > 0 && place < dot(grid->last, axis)
                            && are_alike(oven, in, i, i + stride, axis)
                            && are_alike(oven, in, i - stride, i, axis);
        out[i] = blends ? harmonics_mix(in[i], 0.5f,
                                        harmonics_mix(in[i - stride], 1, in[i + stride], 1), 0.25f)
                        : in[i];
    }
}

bool oven_smooth(const Oven *oven, Harmonics *light, Error *err)
{
    Harmonics *other = memory_array(baked_probes(&oven->baked), sizeof *other, err);
    for (uint32_t i = 0; other && i < oven->baked.chart_count; i++) {
        const ProbeGrid grid = probes_lattice(&oven->world, &oven->baked, i);
        smooth_along(other, light, oven, &grid, vec3(1, 0, 0));
        smooth_along(light, other, oven, &grid, vec3(0, 1, 0));
        smooth_along(other, light, oven, &grid, vec3(0, 0, 1));
        memcpy(light + grid.first, other + grid.first, site_count(&grid) * sizeof *light);
    }
    free(other);
    return other != NULL;
}

static vec3 band_texel(vec3 band, vec3 mean)
{
    return scale3(add3(over_mean(band, mean), vec3(1, 1, 1)), BAND_ZERO);
}

/* `first` is the chart's first probe. */
static void pack_block(const Oven *oven, const BakedChart *chart, size_t first, size_t block)
{
    Block ambient = {0}, bands[BANDS];
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        const size_t probe = first + chart_probe_of(chart, block, i);
        const Harmonics light = oven->light[probe];
        ambient.used |= (uint32_t)(oven->baked.fence_counts[probe] < DARK) << i;
        ambient.texels[i] = scale3(light.mean, 1 / chart->gain);
        bands[0].texels[i] = band_texel(light.x, light.mean);
        bands[1].texels[i] = band_texel(light.y, light.mean);
        bands[2].texels[i] = band_texel(light.z, light.mean);
    }
    const Baked *baked = &oven->baked;
    const size_t index = first / BLOCK_TEXELS + block,
                 band_blocks = baked_probes(baked) / BLOCK_TEXELS;
    baked->ambient[index] = bc6h_encode(&ambient);
    for (size_t i = 0; i < BANDS; i++) {
        bands[i].used = ambient.used;
        baked->bands[i * band_blocks + index] = bc1_encode(&bands[i]);
    }
}

static void pack_chart(const Oven *oven, BakedChart *chart, size_t first)
{
    float most = 1e-20f;
    for (size_t i = first; i < first + chart_probes(chart); i++)
        most =
            maxf(most, oven->sites[i].setting == SETTING_BURIED ? 0 : length(oven->light[i].mean));
    for (size_t i = first; i < first + chart_probes(chart); i++)
        oven->baked.fence_counts[i] |= length(oven->light[i].mean) < DARKEST * most ? DARK : 0;
    chart->gain = minf(most, RGB9E5_TOP) / BRIGHTEST;
#pragma omp parallel for schedule(dynamic, 32)
    for (size_t block = 0; block < chart_probes(chart) / BLOCK_TEXELS; block++)
        pack_block(oven, chart, first, block);
}

/* In white matte that faces either way along the band's axis, summed over both and all channels. */
static double band_error(Harmonics apart, vec3 band)
{
    const vec3 toward = add3(apart.mean, scale3(band, 2)), away = sub3(apart.mean, scale3(band, 2));
    return absf(toward.x) + absf(toward.y) + absf(toward.z) + absf(away.x) + absf(away.y)
           + absf(away.z);
}

/* The mean, over the lit probes near surfaces, of each one's error as a share of its light. */
static bool report_loss(const Oven *oven, Error *err)
{
    Harmonics *decoded = atlas_decode(&oven->baked, err);
    double loss = 0, lit = 0;
    for (size_t i = 0, count = baked_probes(&oven->baked); decoded && i < count; i++) {
        const Harmonics apart = harmonics_mix(decoded[i], 1, oven->light[i], -1);
        const double light = dot(oven->light[i].mean, vec3(6, 6, 6));
        if (oven->sites[i].setting == SETTING_NEAR && light > 0) {
            loss += fmin((band_error(apart, apart.x) + band_error(apart, apart.y)
                          + band_error(apart, apart.z))
                             / light,
                         1);
            lit++;
        }
    }
    report_count(oven->report, "atlas_loss_ppm", round(1e6 * loss / fmax(lit, 1)));
    free(decoded);
    return decoded != NULL;
}

bool oven_pack(Oven *oven, Error *err)
{
    Baked *baked = &oven->baked;
    const size_t probes = baked_probes(baked);
    baked->fences = memory_array(probes * PROBE_FENCES, sizeof(uint32_t), err);
    if (!baked->fences || !baked_reserve(baked, err))
        return false;
    for (size_t i = 0; i < probes; i++) {
        const bool buried = oven->sites[i].setting == SETTING_BURIED;
        uint8_t count = 0;
        while (!buried && count < PROBE_FENCES && oven->probes[i].fences[count] != NO_FENCE)
            baked->fences[baked->fence_count++] = oven->probes[i].fences[count++];
        baked->fence_counts[i] = buried ? BURIED : count;
    }
    for (size_t i = 0, first = 0; i < baked->chart_count;
         first += chart_probes(&baked->charts[i++]))
        pack_chart(oven, &baked->charts[i], first);
    return !oven->report->wants_stats || report_loss(oven, err);
}
