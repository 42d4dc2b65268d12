/* The native back end: tiles become chunks on all threads, and are written in order. */
#pragma once

#include "eval/refine.h"
#include "stream/writer.h"

/* What has been made so far. */
typedef struct Tally {
    uint64_t splats, bricks, bytes, leaves;
    uint64_t entries; /* in the lists of those leaves */
} Tally;

/* One tile's chunk, while it is being made and until it is written. */
typedef struct Parcel {
    const Volume *volume;
    Walk walk;
    uint8_t *bytes, *packed_bytes;
    size_t size, capacity, packed_capacity;
    Tally tally;
    Packed chunk;
} Parcel;

/* Set the first two members of a zeroed one. */
typedef struct Native {
    StreamWriter *writer;
    Tally *tally;
    Parcel *parcels;
    size_t parcel_count;
} Native;

/* Writes a chunk for each tile that has any splats; or bricks, if the volume is for those. */
bool native_write(Native *native, const Volume *volume, const Cell *tiles, size_t count,
                  Error *err);

void native_free(Native *native);
