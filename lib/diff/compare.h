/* Comparing two inputs from start to end, and saying what was found. */
#pragma once

#include "base/report.h"
#include "cli/facts.h"
#include "diff/diff.h"
#include "diff/source.h"

/* Why two frames could not be measured against each other. */
typedef enum Mismatch {
    MISMATCH_NONE,
    MISMATCH_ONLY_FIRST, /* the other lacks the frame, or has no splats in it */
    MISMATCH_ONLY_SECOND,
    MISMATCH_SIZE,
} Mismatch;

typedef struct Finding {
    int32_t frame;
    bool alike;
    Mismatch mismatch;
    ImageSize sizes[2];
    Difference difference;
} Finding;

/* The caller sets the first three members, and zeroes the rest. */
typedef struct Comparison {
    float tolerance;
    StreamWriter *heat_writer; /* NULL for no heat map; a PNG goes straight to its output */
    Report *report;

    Source sources[2];
    StreamHead head;   /* of splats: the first's origin, the coarser voxel, and a box round both */
    Finding *findings; /* one for each frame */
    size_t count, capacity;
    bool alike;
} Comparison;

/* Reads both inputs to their ends. Two streams' frames are paired by number, unless each has only
 * one; images are paired in order. */
bool comparison_run(Comparison *comparison, Input inputs[2], const FrameList *wanted, Error *err);

/* A line for each frame that differs. */
bool comparison_print(Output *out, const Comparison *comparison, Error *err);

void comparison_describe(Facts *facts, const Comparison *comparison);

void comparison_free(Comparison *comparison);
