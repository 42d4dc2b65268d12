/* Cutting a volume into ever smaller cells near its surface, each with only the edits that can
 * change it. This is the native back end's; eval_split.comp does the same below tiles. */
#pragma once

#include "eval/narrow.h"
#include "eval/volume.h"

enum {
    FEW_EDITS = 16, /* too few to be worth waking threads to split large cells */
    ROOTS_LIMIT = 8,
    LEVELS_LIMIT = 8, /* of cells above leaves; enough for GRID_LIMIT */
};

/* The children of one cell. Starts zeroed, and serves cell after cell. */
typedef struct Children {
    Cell parent;
    uint64_t live; /* a bit for each child that may hold surface */
    Bearing *bearings;
    uint32_t *entries; /* room for one child's list */
    size_t bearing_capacity, entry_capacity;
} Children;

bool children_find(Children *children, const Volume *volume, const Cell *parent, Error *err);

/* Where a child lies; it has its parent's list. */
Cell cell_child(const Cell *parent, uint32_t index);

/* A child with its own list, which lasts until the next call. */
Cell children_take(Children *children, uint32_t index);

/* One thread's memory for a walk down from a cell. Starts zeroed. */
typedef struct Walk {
    Children levels[LEVELS_LIMIT];
    Narrowed block, leaf;
} Walk;

void walk_free(Walk *walk);

/* Cells of one size, above that of a tile, that cover the volume's box. Returns how many. */
size_t refine_roots(Cell roots[ROOTS_LIMIT], const Volume *volume);

/* The live children of some cells, in order, each with a list of its own. */
typedef struct Generation {
    Cell *cells;
    size_t count;
    struct Family *families; /* one for each parent; they own the lists */
    size_t family_count;
} Generation;

/* Splits the cells side by side. Call generation_free() even after a failure. */
bool generation_find(Generation *next, const Volume *volume, const Cell *cells, size_t count,
                     Error *err);

void generation_free(Generation *generation);

/* Takes a run of tiles, whose lists last until it returns. `done` is the share of the volume that
 * is finished with them. */
typedef bool TileSink(void *context, const Cell *tiles, size_t count, double done, Error *err);

/* Hands every tile that may hold surface to the sink, in runs whose memory is bounded. The order
 * and the runs are the same for any thread count. */
bool refine_to_tiles(const Volume *volume, TileSink *sink, void *context, Error *err);

typedef bool LeafSink(void *context, const Cell *leaf, Error *err);

/* Hands every leaf of a tile that may hold surface to the sink, in Morton order, on this thread. */
bool refine_to_leaves(Walk *walk, const Volume *volume, const Cell *tile, LeafSink *sink,
                      void *context, Error *err);

/* The same for one block. It leaves the walk's first level alone. */
bool refine_block(Walk *walk, const Volume *volume, Cell block, LeafSink *sink, void *context,
                  Error *err);
