/* The edits that apply in some part of space, and the cells that space is cut into. Lengths are in
 * voxels. Shared by C and GLSL. */
#ifndef IMPASTO_LIST_H
#define IMPASTO_LIST_H

#include "sculpt/edit.h"

/* A cell has 4 x 4 x 4 children; a leaf's are voxels. */
#define CHILDREN 64u
#define LEAF_SIZE 4
#define BLOCK_SIZE 16
#define TILE_SIZE 64

/* How far beyond its voxel the field is read, in making a splat. */
#define SPLAT_APRON 0.3f

/* Voxel (0, 0, 0) is sampled here on each axis. It is not quite a half, so that faces at round
 * numbers never lie midway between two samples, where rounding would choose between them. */
#define VOXEL_CENTRE 0.4637f

/* A shader with this feature knows no core past CORE_RING, and is the quicker for it. */
#define FEATURE_PLAIN_CORES 1u

#ifdef VULKAN
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Edits
{
    EditWords at[];
};
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Pieces
{
    Piece at[];
};
#define Entries Words
#else
typedef struct Edits {
    const Edit *at;
} Edits;

typedef struct Pieces {
    const Piece *at;
} Pieces;

typedef struct Entries {
    const uint32_t *at;
} Entries;
#endif

STRUCT(List)
{
    Edits edits;
    Pieces pieces;
    Entries entries; /* places in `edits`, ascending */
    uint count;
    float grain; /* a length that rounding errors stay well below */
};

#ifdef VULKAN
#define list_edit(list, i) edit_from((list).edits.at[(list).entries.at[i]])
#else
#define list_edit(list, i) (list).edits.at[(list).entries.at[i]]
#endif

/* What is wanted of the surface. */
STRUCT(Style)
{
    vec3 min; /* no cell or splat outside this box is wanted */
    vec3 max;
    float apron; /* a cell's list gives the true field this far beyond the cell */
    float band;  /* a cell is wanted if the surface may come this near it */
    float voxel; /* in the user's units */
    uint heat;   /* not zero to colour by the length of the list */
};

/* A child's steps from its parent's corner along X, Y or Z. Children are in Morton order. */
SHARED uint child_step(uint child, uint axis)
{
    return (child >> axis & 1u) | (child >> (axis + 2u) & 2u);
}

#endif
