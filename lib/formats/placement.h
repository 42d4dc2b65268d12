/* Moving splats between a file's axes and units and ours, where +Y is up. */
#pragma once

#include "base/affine.h"
#include "splat/points.h"

/* Which of a file's axes points up, in the order of UP_WORDS. */
typedef enum Up { UP_Y, UP_Z, UP_MINUS_Y, UP_MINUS_Z } Up;
#define UP_WORDS "y|z|-y|-z"

/* A turn about X, so that nothing is mirrored, and a scale about zero. */
typedef struct Placement {
    Up from, to;
    double scale; /* above zero */
    int lod;      /* the level that the splats were cut at, whose spacing becomes the voxel */
} Placement;

/* The turn alone. */
Affine placement_turn(const Placement *placement);

/* Fails if the result would be past what a stream can hold. `name` is for that message. */
bool place_head(StreamHead *head, const Placement *placement, const char *name, Error *err);

/* `head` is theirs, as it was before place_head(). */
void place_points(Points *points, const StreamHead *head, const Placement *placement);
