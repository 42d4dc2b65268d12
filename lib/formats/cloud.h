/* A point cloud on its way in, whatever the file's format. A reader says which fields it has,
 * and puts rows in; cloud_settle() then decides what needs all of them to be known. */
#pragma once

#include "formats/placement.h"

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
    FIELD_SIDES,
    FIELD_VOXEL, /* only the first row's counts */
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

enum { BATCH_ROWS = 128, BATCH_COLUMNS = FIELD_NONE + 1 };

/* Rows of a file, with the numbers as they stand there. A cloud's columns are its fields, and
 * absent ones are not read. */
typedef struct Batch {
    size_t count;
    double columns[BATCH_COLUMNS][BATCH_ROWS];
} Batch;

/* Where rows go. */
typedef struct Sink {
    void *target;
    bool (*resize)(void *target, size_t rows, Error *err); /* to this many in all */
    void (*put)(void *target, size_t first, Batch *batch); /* from any thread */
} Sink;

/* The reader sets `storage`, and what it knows of the rest, in a Cloud that has only its name. */
typedef struct Cloud {
    const char *name;
    Storage storage[FIELD_COUNT];
    Up up;          /* by the format's habit */
    bool is_fitted; /* its discs were fitted to pictures, and need not lie on a surface */
    double voxel;   /* zero unless the file gives one */
    Points points;  /* unfinished, in the sense of surface.h */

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

/* An even spread of rows that does not fall in step with a scanner's pattern. */
static inline size_t sampled_row(size_t sample, size_t rows)
{
    return (uint32_t)(sample * 0x9e3779b9u) * rows >> 32;
}

/* The field that a column of this name usually holds, or FIELD_NONE. Case, punctuation and a unit
 * in brackets do not matter. Of two columns with names for one field, the one of lower `rank` is
 * the likelier. */
Field field_named(int *rank, const char *name);

/* Makes it this many rows in all. The new ones are still to be put. */
bool cloud_resize(Cloud *cloud, size_t rows, Error *err);

/* Fills rows from `first` on; threads may fill different ones. */
void cloud_put(Cloud *cloud, size_t first, const Batch *batch);

/* Those two. */
Sink cloud_sink(Cloud *cloud);

/* Drops and counts the points that are not finite, scales the shades, and chooses the head's
 * origin and bounds. Its voxel is the file's, or zero. */
bool cloud_settle(Cloud *cloud, StreamHead *head, size_t *dropped, Error *err);

/* Only scales the shades. */
void cloud_settle_shades(Cloud *cloud);

void cloud_free(Cloud *cloud);
