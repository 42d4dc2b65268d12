/* Placing the vertex of each sheet of a cell where the planes of its crossings best meet (Ju et
 * al., "Dual Contouring of Hermite Data", 2002), many sheets at a time. */
#pragma once

#include "mesh/mesh.h"

enum { SHEET_ROWS = 64 };

/* Columns, with a row for each sheet. Rows past those in use hold anything. */
typedef struct Sheets {
    _Alignas(64) uint32_t crossings[CELL_EDGES][SHEET_ROWS];
    uint32_t colours[CELL_EDGES][SHEET_ROWS];
    uint32_t edges[SHEET_ROWS];   /* which of the twelve it has, a bit each */
    int32_t cells[3][SHEET_ROWS]; /* in voxels */
    uint32_t numbers[SHEET_ROWS]; /* its cell's case, and from bit 8 its number in that case */
} Sheets;

/* Writes the vertices of the first `count` rows. `grain` is a power of two, 1/32 at most. */
void sheets_place(Vertex *out, const Sheets *sheets, uint32_t count, float grain);
