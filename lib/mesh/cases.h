/* The ways that a surface can pass through a cell: a cube with a sample at each corner.
 *
 * Corner c is at (c & 1, c >> 1 & 1, c >> 2). Edge 4a + u + 2v runs along axis a, at u on the next
 * axis and v on the one after, going round from Z to X. The crossed edges form rings, one for each
 * sheet of the surface, and each sheet gets a vertex (Nielson, "Dual Marching Cubes", 2004). */
#pragma once

#include <stdint.h>

enum { CELL_EDGES = 12, SHEETS_LIMIT = 4, NO_FACE = 6 };

typedef struct Case {
    uint16_t sheets[SHEETS_LIMIT]; /* the edges of each, a bit each */
    uint8_t sheet_of[CELL_EDGES];
    uint8_t sheet_count, edge_count;
    /* The face, 2 * axis + side, that one sheet passes through twice; or NO_FACE. If the next cell
     * has such a sheet there too, two edges of the mesh would join the same two vertices. */
    uint8_t pinched_face;
} Case;

/* By the corners that are inside, a bit each. Two that face each other across a face are joined. */
extern Case cases[256];

static inline uint32_t next_axis(uint32_t axis, uint32_t turns)
{
    return (axis + turns) % 3;
}

/* The corner that an edge starts from. */
static inline uint32_t edge_corner(uint32_t edge)
{
    return (edge & 1) << next_axis(edge / 4, 1) | (edge >> 1 & 1) << next_axis(edge / 4, 2);
}
