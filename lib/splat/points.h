/* The points stream: each frame is a run of chunks of splats, in no special order. */
#pragma once

#include "splat/splat.h"
#include "stream/reader.h"
#include "stream/writer.h"

enum { TAG_POINTS = TAG('P', 'N', 'T', 'S'), POINTS_LIMIT = 1000000000 /* in one frame */ };

/* One frame. It may be empty. */
typedef struct Points {
    Splat *splats;
    size_t count, capacity;
} Points;

/* Whether every splat has a finite position, a radius above zero and a finite glow. */
bool splats_are_possible(const Splat *splats, size_t count);

/* Replaces what `points` holds with the current frame, using its memory again. */
bool points_read(Points *points, StreamReader *reader, Error *err);

/* The same, but it stops after the chunk that makes up so many. None are left at the frame's end.
 */
bool points_read_some(Points *points, size_t wanted, StreamReader *reader, Error *err);

/* Adds splats to the current frame. */
bool points_write(StreamWriter *writer, const Splat *splats, size_t count, Error *err);

void points_free(Points *points);
