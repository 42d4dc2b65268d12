/* A scene's bake, as its stream holds it; impasto-stream(5) gives each byte. */
#pragma once

#include "base/affine.h"
#include "image/block.h"
#include "stream/reader.h"
#include "stream/writer.h"

enum {
    TAG_BAKE = TAG('B', 'A', 'K', 'E'),
    CHART_LIMIT = 64,
    CHART_SIDE_LIMIT = 1024,
    PROBE_LIMIT = 1 << 22, /* in all charts */
    FENCE_LIMIT = 4,       /* for each probe */
    BURIED = 0xff,         /* in place of a count of fences */
    DARK = 8,              /* added to that count, if no light reaches the probe */
    BANDS = 3,
};

/* A band over the ambient one is a BC1 texel, less this, over this. */
#define BAND_ZERO 16.0f

/* A lattice of probes: x runs fastest, then z, then y. Each level slice is whole blocks. */
typedef struct BakedChart {
    Point corner;
    double spacing;
    uint32_t x, y, z; /* counts */
    float gain;       /* multiplies its ambient band */
} BakedChart;
ASSERT_SIZE(BakedChart, 48);

/* How much of its view each splat of a model has hidden by the model itself. */
typedef struct Occlusion {
    uint32_t asset, count;
    uint32_t *words; /* cluster by cluster */
} Occlusion;

/* Zeroed, there is no bake. */
typedef struct Baked {
    BakedChart *charts; /* the finest first */
    uint32_t chart_count;
    Bc6h *ambient;         /* the atlas: each chart's slices in turn, each in rows of blocks */
    Bc1 *bands;            /* three more like it: x, y and z */
    uint8_t *fence_counts; /* for each probe */
    uint32_t *fences;
    uint32_t fence_count;
    Occlusion *occlusions; /* by rising asset */
    uint32_t occlusion_count;
} Baked;

static inline uint32_t fences_in(uint8_t fence_count)
{
    return fence_count == BURIED ? 0 : fence_count % DARK;
}

static inline size_t chart_probes(const BakedChart *chart)
{
    return (size_t)chart->x * chart->y * chart->z;
}

/* The probe of a chart that a texel of one of its blocks stands for. */
static inline size_t chart_probe_of(const BakedChart *chart, size_t block, size_t texel)
{
    const size_t across = chart->x / BLOCK_SIDE;
    return (block / across * BLOCK_SIDE + texel / BLOCK_SIDE) * chart->x
           + block % across * BLOCK_SIDE + texel % BLOCK_SIDE;
}

size_t baked_probes(const Baked *baked);

/* Makes room for the atlas and the counts of fences that its charts need. */
bool baked_reserve(Baked *baked, Error *err);

/* The reader is at a chunk of TAG_BAKE. */
bool baked_read(Baked *baked, StreamReader *reader, Error *err);

bool baked_write(StreamWriter *writer, const Baked *baked, Error *err);

void baked_free(Baked *baked);
