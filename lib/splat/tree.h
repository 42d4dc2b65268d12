/* The tree of clusters, which is both the levels of detail and the bounding hierarchy. A frame
 * of a clusters or a model stream begins with its Outline. */
#pragma once

#include "base/affine.h"
#include "splat/layout.h"
#include "stream/reader.h"

enum {
    TAG_OUTLINE = TAG('O', 'U', 'T', 'L'),
    STORED_LIMIT = 2000000000, /* splats in all levels of one frame */
    BATCH_CLUSTERS = 64,
    BATCH_SPLATS = BATCH_CLUSTERS * CLUSTER_SPLATS,
};

/* All zero for an empty frame. */
typedef struct Outline {
    uint32_t clusters;
    uint32_t levels;        /* one more than the root's level; no path holds more clusters */
    uint32_t splats;        /* at level 0 */
    uint32_t stored_splats; /* at all levels */
    vec3 min, max;          /* of the centres of the splats at level 0, before quantisation */
    Axes casing;            /* from the root's splat to three faces, if that is above level 0 */
    uint32_t is_tile;       /* 1 if the model fills faces of that casing, or else 0 */
} Outline;
ASSERT_SIZE(Outline, 80);

/* Of the casing. */
static inline vec3 outline_halves(const Outline *o)
{
    return vec3(length(o->casing.x), length(o->casing.y), length(o->casing.z));
}

/* One cluster's place in the tree. Clusters are numbered breadth first from the root. */
typedef struct Node {
    uint32_t first_child; /* zero if it has none */
    uint16_t splat_count;
    uint8_t child_count;
    uint8_t level;
} Node;
ASSERT_SIZE(Node, 8);

/* In voxels: a corner of the cells of every level, for a frame whose splats begin at `min`. */
Point tree_grid_corner(vec3 min, const StreamHead *head);

/* Clusters travel in batches. The last batch goes first, so children arrive before parents. */
typedef struct Batch {
    uint32_t first, count;
} Batch;

size_t batch_count(const Outline *outline);

/* The batch that comes after `turn` others in the stream. */
Batch batch_at(const Outline *outline, size_t turn);

/* Reads the chunk that begins a frame. */
bool outline_read(Outline *outline, StreamReader *reader, Error *err);

/* Fails unless outline->clusters nodes make one tree, with the outline's levels and counts. */
bool tree_check(const Node *nodes, const Outline *outline, const StreamReader *reader, Error *err);
