/* Splats as the rows of a table, which each format writes in its own way. */
#pragma once

#include "base/affine.h"
#include "splat/points.h"

/* What follows the position in a row, packed as a binary PLY holds it. */
typedef struct __attribute__((packed)) RowTail {
    vec3 normal;
    uint32_t colour;
    float radius;
    uint8_t gloss, metal;
    float glow;
} RowTail;

typedef struct TableRow {
    Point position;
    RowTail tail;
    int sides;         /* 1 or 2 */
    const char *voxel; /* in the fewest digits that are exact */
} TableRow;

/* No row is longer. */
enum { ROW_BYTES = 320 };

/* Writes one row, and returns where it ends. */
typedef char *RowEncoder(char *out, const TableRow *row);

/* Whether floats would round any position. */
bool table_needs_doubles(const Points *points, const StreamHead *head);

/* Encodes on all threads, and writes in order. */
bool table_write(Output *out, const Points *points, const StreamHead *head, RowEncoder *encode,
                 Error *err);
