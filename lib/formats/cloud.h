/* A point cloud on its way in, whatever the file's format. A reader says which fields it has,
 * and puts rows in; cloud_settle() then decides what needs all of them to be known. */
#pragma once

#include "splat/points.h"

typedef enum Field {
    FIELD_X,
    FIELD_Y,
    FIELD_Z,
    FIELD_NX,
    FIELD_NY,
    FIELD_NZ,
    FIELD_RED, /* these six are in the order of a Material's bytes */
    FIELD_GREEN,
    FIELD_BLUE,
    FIELD_ALPHA,
    FIELD_GLOSS,
    FIELD_METAL,
    FIELD_GLOW,
    FIELD_RADIUS,
    FIELD_INTENSITY,
    FIELD_COUNT,
    FIELD_NONE = FIELD_COUNT,
} Field;

/* What a file stores a field in. */
typedef enum Storage {
    STORAGE_ABSENT,
    STORAGE_BYTE,
    STORAGE_INTEGER,
    STORAGE_FLOAT,
    STORAGE_DOUBLE, /* or text, which may hold as many digits */
} Storage;

enum { BATCH_ROWS = 128 };

/* Rows of a file, with the numbers as they stand there. Absent fields are not read. */
typedef struct Batch {
    size_t count;
    double columns[FIELD_COUNT][BATCH_ROWS];
} Batch;

/* The reader sets `name` and `storage` in a zeroed Cloud. */
typedef struct Cloud {
    const char *name;
    Storage storage[FIELD_COUNT];
    Points points; /* unfinished, in the sense of surface.h */

    /* For a coordinate, what a float cannot hold of it; for a shade whose range is not yet known,
     * its value. NULL for other fields. */
    float *pending[FIELD_COUNT];
    size_t pending_capacity[FIELD_COUNT];
} Cloud;

/* The byte that holds a field from FIELD_RED to FIELD_METAL. */
static inline uint8_t *shade_of(Splat *splat, Field field)
{
    return (uint8_t *)&splat->material + (field - FIELD_RED);
}

/* The field that a column of this name usually holds, in either case, or FIELD_NONE. Of
 * two columns with names for one field, the one of lower `rank` is the likelier. */
Field field_named(int *rank, const char *name);

/* Makes room for this many rows in all. */
bool cloud_reserve(Cloud *cloud, size_t rows, Error *err);

/* Fills reserved rows from `first` on; threads may fill different ones. The reader keeps
 * points.count. */
void cloud_put(Cloud *cloud, size_t first, const Batch *batch);

/* Drops and counts the points that are not finite, scales the shades, and chooses the head's
 * origin and bounds. */
bool cloud_settle(Cloud *cloud, StreamHead *head, size_t *dropped, Error *err);

void cloud_free(Cloud *cloud);
