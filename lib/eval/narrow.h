/* Strokes and outlines cut down to the few pieces that a small cell needs. Walking their trees for
 * each vector of points would take the cores several times as long as all else. */
#pragma once

#include "eval/kernels.h"

/* Copies of a cell's edits. Starts zeroed, and serves cell after cell. */
typedef struct Narrowed {
    Edit *edits;
    Piece *pieces;
    uint32_t *entries;
    size_t edit_capacity, piece_capacity, entry_capacity;
} Narrowed;

/* If the cell has any long chain, gives it a list of the same length and field that lies in
 * `narrowed`, and so lasts until the next call. */
bool narrow_cell(Cell *cell, Narrowed *narrowed, const Style *style, Error *err);

void narrowed_free(Narrowed *narrowed);
