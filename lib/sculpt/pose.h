/* The edits of one frame of a sculpt, in the user's units, with groups and copies spelt out. */
#pragma once

#include "sculpt/edit.h"
#include "sculpt/extent.h"
#include "sculpt/sculpt.h"

enum { POSE_PIECES_LIMIT = 8000000 };

typedef struct PosedEdit {
    Edit edit;    /* its own centre is not set */
    Point centre; /* in doubles, since it may be far from the origin */
    const Statement *line;
    float reach;    /* the farthest that it goes from its centre along an axis */
    float thinnest; /* half of its least width; infinite if `round` would grow it unevenly */
} PosedEdit;

/* Starts zeroed, and serves frame after frame. */
typedef struct Pose {
    PosedEdit *edits;
    Piece *pieces;
    size_t count, piece_count;
    Extent extent; /* holds the solid, loosely if there are cuts or blends */

    size_t capacity, piece_capacity;
    bool is_set;
    int32_t frame;
} Pose;

/* Does nothing if the pose is already that of the frame. */
bool pose_set(Pose *pose, const Sculpt *sculpt, int32_t frame, Error *err);

void pose_free(Pose *pose);
