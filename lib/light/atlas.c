#include "light/atlas.h"

#include "base/memory.h"

/* A block has only a few levels, and light is smooth. So a probe is drawn towards the middle of its
 * neighbours, if that is about as near as compression could have moved it: by this share of the
 * ambient band, and this much of the others over it. What lies farther off is a true edge. */
static const float AMBIENT_SLACK = 0.04f, BAND_SLACK = 0.07f;

/* One chart. Until the last step, its directional bands are over the ambient one. */
typedef struct Page {
    const BakedChart *chart;
    Harmonics *light;
    const uint8_t *fence_counts;
} Page;

/* Whether its texels mean anything. */
static bool is_lit(Page page, size_t probe)
{
    return page.fence_counts[probe] < DARK;
}

static vec3 band_of(vec3 texel)
{
    return sub3(scale3(texel, 1 / BAND_ZERO), vec3(1, 1, 1));
}

static void decode_blocks(Page page, const Baked *baked, size_t first_block)
{
    const size_t band_blocks = baked_probes(baked) / BLOCK_TEXELS;
#pragma omp parallel for
    for (size_t block = 0; block < chart_probes(page.chart) / BLOCK_TEXELS; block++) {
        Block ambient, bands[BANDS];
        bc6h_decode(&ambient, &baked->ambient[first_block + block]);
        for (size_t i = 0; i < BANDS; i++)
            bc1_decode(&bands[i], baked->bands[i * band_blocks + first_block + block]);
        for (size_t i = 0; i < BLOCK_TEXELS; i++)
            page.light[chart_probe_of(page.chart, block, i)] =
                (Harmonics){ambient.texels[i], band_of(bands[0].texels[i]),
                            band_of(bands[1].texels[i]), band_of(bands[2].texels[i])};
    }
}

static vec3 eased(vec3 own, vec3 pull, float slack)
{
    const float far = dot(pull, pull) / (3 * slack * slack + 1e-30f);
    return add3(own, scale3(pull, 1 / (1 + far * far)));
}

static void ease_line(Page page, size_t first, size_t stride, size_t count)
{
    Harmonics before = page.light[first];
    for (size_t i = first + stride; i < first + (count - 1) * stride; i += stride) {
        const Harmonics own = page.light[i];
        const Harmonics pull =
            harmonics_mix(harmonics_mix(before, 1, page.light[i + stride], 1), 0.25f, own, -0.5f);
        if (is_lit(page, i - stride) && is_lit(page, i + stride))
            page.light[i] =
                (Harmonics){eased(own.mean, pull.mean, AMBIENT_SLACK * length(own.mean) / sqrtf(3)),
                            eased(own.x, pull.x, BAND_SLACK), eased(own.y, pull.y, BAND_SLACK),
                            eased(own.z, pull.z, BAND_SLACK)};
        before = own;
    }
}

static void ease_along(Page page, size_t stride, size_t count)
{
#pragma omp parallel for
    for (size_t line = 0; line < chart_probes(page.chart) / count; line++)
        ease_line(page, line / stride * stride * count + line % stride, stride, count);
}

/* A crack may have only buried probes about it, so each borrows its neighbours' mean light; or if
 * any has a fence, the dimmest, so that no wall leaks. */
static Harmonics borrowed(Page page, size_t probe)
{
    const BakedChart *chart = page.chart;
    const int x = (int)(probe % chart->x), z = (int)(probe / chart->x % chart->z),
              y = (int)(probe / chart->x / chart->z);
    vec3 dimmest = {INFINITY, INFINITY, INFINITY};
    Harmonics sum = {0};
    float count = 0;
    bool fenced = false;
    for (size_t j = (size_t)GREATER(y - 1, 0); j < LESSER((size_t)y + 2, chart->y); j++)
        for (size_t k = (size_t)GREATER(z - 1, 0); k < LESSER((size_t)z + 2, chart->z); k++)
            for (size_t i = (size_t)GREATER(x - 1, 0); i < LESSER((size_t)x + 2, chart->x); i++) {
                const size_t other = (j * chart->z + k) * chart->x + i;
                if (page.fence_counts[other] == BURIED)
                    continue;
                dimmest = min3(dimmest, page.light[other].mean);
                sum = harmonics_mix(sum, 1, page.light[other], 1);
                fenced |= fences_in(page.fence_counts[other]) > 0;
                count++;
            }
    return fenced ? (Harmonics){.mean = dimmest} : harmonics_mix(sum, 1 / maxf(count, 1), sum, 0);
}

static void decode_chart(Page page, const Baked *baked, size_t first_block)
{
    const BakedChart *chart = page.chart;
    decode_blocks(page, baked, first_block);
    ease_along(page, 1, chart->x);
    ease_along(page, chart->x, chart->z);
    ease_along(page, (size_t)chart->x * chart->z, chart->y);
#pragma omp parallel for
    for (size_t i = 0; i < chart_probes(chart); i++) {
        const Harmonics own = page.light[i];
        const vec3 mean = scale3(own.mean, is_lit(page, i) ? chart->gain : 0);
        page.light[i] = (Harmonics){mean, mul3(mean, own.x), mul3(mean, own.y), mul3(mean, own.z)};
    }
#pragma omp parallel for
    for (size_t i = 0; i < chart_probes(chart); i++)
        if (page.fence_counts[i] == BURIED)
            page.light[i] = borrowed(page, i);
}

Harmonics *atlas_decode(const Baked *baked, Error *err)
{
    Harmonics *light = memory_array(baked_probes(baked), sizeof *light, err);
    for (size_t i = 0, first = 0; light && i < baked->chart_count;
         first += chart_probes(&baked->charts[i++]))
        decode_chart((Page){&baked->charts[i], light + first, baked->fence_counts + first}, baked,
                     first / BLOCK_TEXELS);
    return light;
}
