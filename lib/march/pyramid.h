/* One frame of bricks, made ready for the renderer: see layout.h. */
#pragma once

#include "march/level.h"
#include "march/proxy.h"

/* Starts zeroed. It has no levels if the frame has no surface. */
typedef struct Pyramid {
    PyramidHead head;
    Level levels[PYRAMID_LEVELS];
    size_t word_count; /* of the head and all its levels */
    bool sheer;        /* some of it is not opaque */
} Pyramid;

/* Replaces what both hold with the current frame of a bricks stream. The result is the same for any
 * thread count. */
bool pyramid_read(Pyramid *pyramid, Model *proxy, StreamReader *reader, Error *err);

void pyramid_free(Pyramid *pyramid);
