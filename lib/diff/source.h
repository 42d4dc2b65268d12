/* One side of a comparison, frame by frame: a stream of splats or of frames, or a run of images.
 * Bricks count as splats, one at each crossing. */
#pragma once

#include "frame/frame.h"
#include "splat/points.h"

typedef struct Source {
    Input *in;
    bool is_stream, has_splats;
    StreamReader reader; /* of a stream */

    /* The current frame. Images are numbered from one. */
    int32_t frame;
    Points points;
    Image image;

    Picture picture;
    uint8_t *planes;
    size_t plane_capacity;
} Source;

/* `wanted` picks a stream's frames, and is kept. Release it with source_free() in any case. */
bool source_open(Source *source, Input *in, const FrameList *wanted, Error *err);

/* False at the end, and on failure. Of a frames stream, it gives each frame's picture proper. */
bool source_next(Source *source, Error *err);

/* What a position about one origin gains, to be about another. */
vec3 origin_shift(const StreamHead *from, const StreamHead *to);

/* Restates the current splats about the origin, and in the voxels, of another head. */
bool source_restate(Source *source, const StreamHead *head, Error *err);

void source_free(Source *source);
