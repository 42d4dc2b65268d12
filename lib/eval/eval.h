/* Evaluating a sculpt into a stream, frame by frame, in memory that grows neither with the
 * resolution nor with the number of frames. */
#pragma once

#include "base/report.h"
#include "gpu/choice.h"
#include "sculpt/sculpt.h"
#include "stream/frames.h"
#include "stream/writer.h"

enum { EVAL_DEFAULT_RESOLUTION = 1000 };

typedef enum Emit { EMIT_POINTS, EMIT_BRICKS } Emit;

typedef struct EvalOptions {
    Emit emit;
    double voxel;   /* in the user's units */
    int resolution; /* voxels along the longest side; with neither, the sculpt's `grid` decides */
    bool heat;
    const DeviceChoice *device;
    const FrameList *frames;
} EvalOptions;

/* Begins the stream and writes its frames; the caller ends it. */
bool eval_write(StreamWriter *writer, const Sculpt *sculpt, const EvalOptions *options,
                Report *report, Error *err);
