#include "scene/baked.h"

#include "base/memory.h"
#include "scene/store.h"

enum {
    TAG_CHARTS = TAG('C', 'H', 'R', 'T'),
    TAG_AMBIENT = TAG('A', 'M', 'B', 'I'),
    TAG_BANDS = TAG('B', 'A', 'N', 'D'),
    TAG_FENCE_COUNTS = TAG('F', 'C', 'N', 'T'),
    TAG_FENCES = TAG('F', 'E', 'N', 'C'),
    TAG_OCCLUSION = TAG('O', 'C', 'C', 'L'),
    TAG_HIDDEN = TAG('H', 'I', 'D', 'E'),
};

/* Of any number in a chart, so that it is a float too. */
static const double LARGEST = 1e30;

typedef struct Counts {
    uint32_t charts, fences, occlusions;
} Counts;

size_t baked_probes(const Baked *baked)
{
    size_t probes = 0;
    for (uint32_t i = 0; i < baked->chart_count; i++)
        probes += chart_probes(&baked->charts[i]);
    return probes;
}

bool baked_reserve(Baked *baked, Error *err)
{
    const size_t probes = baked_probes(baked), blocks = probes / BLOCK_TEXELS;
    baked->ambient = memory_array(blocks, sizeof(Bc6h), err);
    baked->bands = memory_array(BANDS * blocks, sizeof(Bc1), err);
    baked->fence_counts = memory_array(probes, 1, err);
    return !err->failed;
}

static bool chart_is_possible(const BakedChart *chart)
{
    return point_length(chart->corner) < LARGEST && chart->spacing > 1 / LARGEST
           && chart->spacing < LARGEST && chart->gain >= 0 && chart->gain < LARGEST
           && LESSER(chart->x, LESSER(chart->y, chart->z)) >= 2
           && GREATER(chart->x, GREATER(chart->y, chart->z)) <= CHART_SIDE_LIMIT
           && chart->x % BLOCK_SIDE == 0 && chart->z % BLOCK_SIDE == 0;
}

static bool read_charts(Baked *baked, uint32_t count, StreamReader *reader, Error *err)
{
    baked->charts = memory_array(count, sizeof(BakedChart), err);
    if (!baked->charts
        || !stream_expect(baked->charts, count * sizeof(BakedChart), TAG_CHARTS, reader, err))
        return false;
    for (; baked->chart_count < count; baked->chart_count++)
        if (!chart_is_possible(&baked->charts[baked->chart_count]))
            return stream_invalid(reader, "an impossible chart of probes", err);
    return baked_probes(baked) <= PROBE_LIMIT
           || stream_invalid(reader, "more probes than the limit", err);
}

static bool read_atlas(Baked *baked, StreamReader *reader, Error *err)
{
    const size_t blocks = baked_probes(baked) / BLOCK_TEXELS;
    if (!stream_expect_array(baked->ambient, blocks * sizeof(Bc6h), TAG_AMBIENT, reader, err))
        return false;
    for (size_t i = 0; i < blocks; i++)
        if (!bc6h_is_known(&baked->ambient[i]))
            return stream_invalid(reader, "a block of light in an unknown mode", err);
    return stream_expect_array(baked->bands, BANDS * blocks * sizeof(Bc1), TAG_BANDS, reader, err);
}

static bool read_fences(Baked *baked, uint32_t count, StreamReader *reader, Error *err)
{
    const size_t probes = baked_probes(baked);
    if (!stream_expect_array(baked->fence_counts, probes, TAG_FENCE_COUNTS, reader, err))
        return false;
    bool possible = true;
    for (const uint8_t *own = baked->fence_counts; own < baked->fence_counts + probes; own++) {
        possible &= (*own & ~DARK) <= FENCE_LIMIT || *own == BURIED;
        baked->fence_count += fences_in(*own);
    }
    if (!possible || baked->fence_count != count)
        return stream_invalid(reader, "an impossible count of fences", err);
    baked->fences = memory_array(count, sizeof(uint32_t), err);
    return baked->fences
           && stream_expect_array(baked->fences, count * sizeof(uint32_t), TAG_FENCES, reader, err);
}

static bool read_occlusion(Baked *baked, StreamReader *reader, Error *err)
{
    uint32_t head[2] = {0};
    if (!stream_expect(head, sizeof head, TAG_OCCLUSION, reader, err))
        return false;
    Occlusion *own = &baked->occlusions[baked->occlusion_count];
    if (head[1] == 0 || head[1] > STORED_LIMIT
        || (baked->occlusion_count > 0 && head[0] <= own[-1].asset))
        return stream_invalid(reader, "an impossible occlusion", err);
    *own = (Occlusion){head[0], head[1], memory_array(head[1], sizeof(uint32_t), err)};
    baked->occlusion_count++;
    return own->words
           && stream_expect_array(own->words, own->count * sizeof(uint32_t), TAG_HIDDEN, reader,
                                  err);
}

bool baked_read(Baked *baked, StreamReader *reader, Error *err)
{
    Counts counts = {0};
    if (reader->chunk.size == sizeof counts && !stream_read(&counts, reader, err))
        return false;
    if (counts.charts == 0 || counts.charts > CHART_LIMIT || counts.occlusions > STORE_ASSET_LIMIT)
        return stream_invalid(reader, "an impossible bake", err);
    baked->occlusions = memory_array(counts.occlusions, sizeof(Occlusion), err);
    bool ok = baked->occlusions && read_charts(baked, counts.charts, reader, err)
              && baked_reserve(baked, err) && read_atlas(baked, reader, err)
              && read_fences(baked, counts.fences, reader, err);
    while (ok && baked->occlusion_count < counts.occlusions)
        ok = read_occlusion(baked, reader, err);
    return ok;
}

bool baked_write(StreamWriter *writer, const Baked *baked, Error *err)
{
    const Counts counts = {baked->chart_count, baked->fence_count, baked->occlusion_count};
    const size_t probes = baked_probes(baked), blocks = probes / BLOCK_TEXELS;
    bool ok =
        stream_write(writer, TAG_BAKE, &counts, sizeof counts, err)
        && stream_write(writer, TAG_CHARTS, baked->charts, counts.charts * sizeof(BakedChart), err)
        && stream_write_array(writer, TAG_AMBIENT, baked->ambient, blocks, sizeof(Bc6h), err)
        && stream_write_array(writer, TAG_BANDS, baked->bands, BANDS * blocks, sizeof(Bc1), err)
        && stream_write_array(writer, TAG_FENCE_COUNTS, baked->fence_counts, probes, 1, err)
        && stream_write_array(writer, TAG_FENCES, baked->fences, counts.fences, sizeof(uint32_t),
                              err);
    for (const Occlusion *own = baked->occlusions;
         ok && own < baked->occlusions + counts.occlusions; own++)
        ok = stream_write(writer, TAG_OCCLUSION, (uint32_t[]){own->asset, own->count},
                          sizeof(uint32_t[2]), err)
             && stream_write_array(writer, TAG_HIDDEN, own->words, own->count, sizeof(uint32_t),
                                   err);
    return ok;
}

void baked_free(Baked *baked)
{
    for (uint32_t i = 0; i < baked->occlusion_count; i++)
        free(baked->occlusions[i].words);
    free(baked->charts);
    free(baked->ambient);
    free(baked->bands);
    free(baked->fence_counts);
    free(baked->fences);
    free(baked->occlusions);
    *baked = (Baked){0};
}
