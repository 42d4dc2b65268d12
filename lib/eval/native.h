/* The native back end: tiles become chunks on all threads, and are written in order. */
#pragma once

#include "eval/refine.h"
#include "stream/writer.h"

/* What has been made so far. */
typedef struct Tally {
    uint64_t splats, bricks, leaves;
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

/* Writes a chunk with that tag for each tile whose leaves add anything to their parcel, which is
 * the sink's context. */
bool native_write(Native *native, const Volume *volume, const Cell *tiles, size_t count,
                  uint32_t tag, LeafSink *sink, Error *err);

/* native_write() for the splats of a points stream. */
bool native_write_splats(Native *native, const Volume *volume, const Cell *tiles, size_t count,
                         Error *err);

/* And for the bricks of a bricks stream. */
bool native_write_bricks(Native *native, const Volume *volume, const Cell *tiles, size_t count,
                         Error *err);

void native_free(Native *native);
