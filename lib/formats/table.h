/* Splats as the rows of a table, which PLY and CSV each write in their own way. */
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

/* No row is longer. */
enum { ROW_BYTES = 256 };

/* Writes one row, and returns where it ends. */
typedef char *RowEncoder(char *out, Point position, const RowTail *tail);

/* Whether floats would round any position. */
bool table_needs_doubles(const Points *points, const StreamHead *head);

/* Encodes on all threads, and writes in order. */
bool table_write(Output *out, const Points *points, const StreamHead *head, RowEncoder *encode,
                 Error *err);
