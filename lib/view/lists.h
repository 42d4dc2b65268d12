/* The lists that the passes of a draw hand to one another. Shared by C and GLSL. */
#ifndef IMPASTO_LISTS_H
#define IMPASTO_LISTS_H

#include "gpu/groups.h"
#include "view/guise.h"

/* Slots in the list of visible clusters have 23 bits; the last ones mark what is not a splat. */
#define SLOT_LIMIT 0x7f8000u
#define SLOT_GROUND (SLOT_LIMIT + 1u)
#define SLOT_STROKE (SLOT_LIMIT + 2u)
#define SLOT_OPENING (SLOT_LIMIT + 3u)    /* its number stands in place of a splat */
#define SLOT_FADE (SLOT_LIMIT + 0x800u)   /* a transition has written its texel */
#define SLOT_MOTES (SLOT_LIMIT + 0x1000u) /* and those after it; until then */
/* Both words of the mark of a pixel that is not wanted. It is nearer than any other, and has the
 * slot SLOT_LIMIT. */
#define MASKED 0xffu
/* A mark of bricks has one of the last eight slots, and its instance in its low 20 bits. */
#define SLOT_BRICKS 0x7ffff8u
#define SLOT_WALLS 0x7ffff0u /* likewise the eight before, for the walls of a crystal's cells */
#define MARK_INSTANCE_BITS 20u

#define VIEW_BITS 10u
#define CULL_BLOCK 128u /* entries that one workgroup culls, and blocks in a stretch */
#define CULL_SUMS (SLOT_LIMIT / CULL_BLOCK / CULL_BLOCK + 1u)

/* An empty frontier has one too, which closes its round. */
SHARED uint cull_blocks(uint entries)
{
    return entries > 0u ? (entries - 1u) / CULL_BLOCK + 1u : 1u;
}

#ifdef VULKAN
/* Clusters that one workgroup draws as specks. On lavapipe, more could pass its limit on loops. */
const uint SPECK_CLUSTERS = ON_CPU ? 2u : 32u;
#endif

#define HORIZON_SHIFT 3 /* its tiles are 8 pixels square */

SHARED uint horizon_tiles(uint width, uint height)
{
    return (((width - 1u) >> HORIZON_SHIFT) + 1u) * (((height - 1u) >> HORIZON_SHIFT) + 1u);
}

#define SIFT_GUESS 0u
#define SIFT_CHECK 1u
#define SIFT_SKETCH 2u

/* Features of the passes. */
#define DRAW_PARABOLOIDS 1u /* the views are lamps' */
#define DRAW_MANY_VIEWS 2u
#define DRAW_BLUR 4u
#define DRAW_SHEER 8u     /* some splats are not opaque */
#define DRAW_GLOW 16u     /* some glow, which matters only to lamps */
#define DRAW_SPECKS 32u   /* most splats are much smaller than a pixel */
#define DRAW_CASED 64u    /* some instances may be small enough for their casings to clip them */
#define DRAW_CLIPPED 128u /* some view has a clip plane, or starts */

/* One cluster of one instance, in one view. */
STRUCT(Entry)
{
    uint cluster;
    uint owner; /* the instance, above VIEW_BITS of view */
};

/* A part of a disc that is too large for one invocation. */
STRUCT(Patch)
{
    uint splat; /* the slot, above 8 bits of splat */
    uint part;
};

/* A list's length, and a dispatch for it. */
STRUCT(Work)
{
    Groups groups;
    uint count;
};
ASSERT_SIZE(Work, 16);

#ifndef VULKAN
#include "gpu/gpu.h"

/* Records the emptying of the list whose Work lies at an offset in a buffer. */
static inline void work_empty(Gpu *gpu, const GpuBuffer *buffer, size_t offset)
{
    const Work none = {groups_for(0), 0};
    gpu_write(gpu, buffer, offset, &none, sizeof none);
}
#endif

/* A draw starts this afresh. */
STRUCT(Progress)
{
    Work frontier[2]; /* the entries yet to be culled, in even and odd rounds */
    Work visible;     /* a workgroup for each CULL_BLOCK */
    Work queue;       /* the visible clusters that are to be drawn now */
    Work patches;
    /* In even and odd rounds: the counts of earlier rounds, then those of each stretch. */
    uint64_t sums[2][CULL_SUMS];
};

/* These run on from draw to draw. */
STRUCT(Totals)
{
    uint64_t clusters;
    uint64_t splats;
    uint64_t overflows; /* of any list; the picture is then wrong */
};

STRUCT(Tally)
{
    Progress progress;
    Totals totals;
};

#ifdef VULKAN
BUFFER8(Entries, Entry);
BUFFER8(Patches, Patch);
BUFFER8(Tallies, Tally);
#endif

/* For one axis of a grid, in bricks. */
STRUCT(RoomArguments)
{
    ADDRESS(Words) bricks;
    uint total;
    uint axis;
    uint stride;
    uint count;
};

STRUCT(DrawArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Instances) instances;
    ADDRESS(Tallies) tally;
    ADDRESS(Entries) frontier;
    ADDRESS(Entries) next_frontier;
    ADDRESS(Words) verdicts; /* for each entry of the frontier; later, for each slot */
    ADDRESS(Longs) blocks;   /* for each CULL_BLOCK of them, its counts */
    ADDRESS(Entries) visible;
    ADDRESS(Words) queue; /* of slots */
    ADDRESS(Patches) patches;
    ADDRESS(Words) horizon; /* the high word of each tile's deepest mark */
    uint first_instance;
    uint instance_count;
    uint round;
    uint entry_capacity;
    uint patch_capacity;
    uint sift;
    uint omitted; /* instances with any of these flags are left out */
    uint cut;     /* 1 to queue only the instances that are cut, or 0 for only the others */
};

#endif
