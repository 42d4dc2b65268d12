/* Placing the vertex of each sheet of a cell where the planes of its crossings best meet (Ju et
 * al., "Dual Contouring of Hermite Data", 2002), many sheets at a time. */
#pragma once

#include "base/simd.h"
#include "mesh/mesh.h"

/* Columns, with a row for each sheet. Rows past those in use hold anything. */
typedef struct Sheets {
    _Alignas(64) uint32_t crossings[CELL_EDGES][LANES];
    uint32_t colours[CELL_EDGES][LANES];
    uint32_t edges[LANES];   /* which of the twelve it has, a bit each */
    int32_t cells[3][LANES]; /* in voxels, from the tile's first */
    uint32_t numbers[LANES]; /* its cell's case, and from bit 8 its number in that case */
} Sheets;

/* The tile that the sheets are in. */
typedef struct Site {
    const Bricks *bricks;
    const Tile *tile;
    int32_t first[3]; /* its lowest voxel */
    float grain;      /* a power of two, 1/16 at most */
} Site;

/* Writes the vertices of the first `count` rows. */
void sheets_place(Vertex *out, const Sheets *sheets, int count, const Site *site);
