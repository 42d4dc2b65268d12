/* A batch of tiles on a Vulkan device, as the passes of shaders/eval see it. Shared by C and GLSL.
 *
 * Cells, lists and splats take their room by atomic counters, in any order. Each cell's key says
 * where it lies, and the last pass puts the splats in order of key. Bricks go the same way, and
 * take the room of as many splats as they need. */
#ifndef IMPASTO_BATCH_H
#define IMPASTO_BATCH_H

#include "eval/list.h"
#include "gpu/groups.h"
#include "splat/splat.h"

#define BATCH_TILES_LIMIT 1024u
#define BATCH_ROW 256u /* workgroups in a row of an indirect dispatch */

/* In order. */
#define PASS_TILES 0u
#define PASS_BLOCKS 1u
#define PASS_TRIM 2u
#define PASS_LEAVES 3u /* to starts, or to bricks */
#define PASS_SETTLE 4u
#define PASS_NONE 5u

#define SETTLE_GROUP 64u

#define SPLAT_WORDS 7u

#define LEVELS 3u /* tiles, blocks and leaves */

STRUCT(BatchCell)
{
    int x;
    int y;
    int z;
    uint key; /* its tile's place in the batch, then six bits for each level below */
    uint first_entry;
    uint entry_count;
    uint full_count;   /* of entries, before a leaf is trimmed */
    uint live[2];      /* of a trimmed leaf: the voxels that may hold surface, a bit each */
    uint first_staged; /* of a leaf with starts */
};
ASSERT_SIZE(BatchCell, 40);

/* Where a splat sets out from. Starts queue in `ordered`, which the last pass is the first to need:
 * those of rough voxels from its front, and those of smooth ones from its back. */
STRUCT(Start)
{
    vec3 position;
    vec3 normal;
    uint source; /* its leaf's place in `cells` << 8 | its rank in the leaf */
};
ASSERT_SIZE(Start, 28);

/* A leaf's span is its place in `staged` << 32 | its words, with this added for each start that
 * found no surface. Such a start leaves a gap: a splat whose shape is zero. */
#define SPAN_GAP 0x10000u

/* Part of an array. `used` goes on counting past `size`, which is a failure. */
STRUCT(Room)
{
    uint first;
    uint size;
    uint used;
};

/* The host writes it before the passes, and reads it after them. */
STRUCT(Ledger)
{
    Groups groups[LEVELS]; /* a workgroup for each cell of the level */
    Room cells[LEVELS];
    Room entries;
    Room splats;
    uint failed_pass;  /* the first that could not finish; later ones then do nothing */
    uint loops_cut;    /* not zero if that was for want of loop iterations, rather than of room */
    uint two;          /* 2, but the compiler cannot know it */
    uint leaf_entries; /* in the lists of all leaves */
    uint bricks;
    uint tile_words[BATCH_TILES_LIMIT];
    uint rough_starts;
    uint smooth_starts;
};

#ifdef VULKAN
BUFFER(BatchCells, BatchCell);
BUFFER(Ledgers, Ledger);
BUFFER(Starts, Start);
BUFFER(StagedSplats, Splat);
#endif

STRUCT(Batch)
{
    ADDRESS(Edits) edits;
    ADDRESS(Pieces) pieces;
    ADDRESS(Words) entries;
    ADDRESS(BatchCells) cells;
    ADDRESS(Ledgers) ledger;
    ADDRESS(Words) block_words; /* by key; zeroed first */
    ADDRESS(Longs) leaf_spans;  /* the same */
    ADDRESS(StagedSplats) staged;
    ADDRESS(Words) ordered;
    Style style;
    float grain;
    uint pass;
};
ASSERT_SIZE(Batch, 120);

#endif
