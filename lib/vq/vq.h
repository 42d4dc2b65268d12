/* Quantising a clusters stream, frame by frame. The result is the same for any thread count. */
#pragma once

#include "base/report.h"
#include "splat/clusters.h"
#include "splat/model.h"
#include "splat/points.h"
#include "stream/writer.h"

/* Replaces what `model` holds with the current frame of a clusters stream, quantised; or of a
 * model stream, as it is. */
bool vq_read(Model *model, StreamReader *reader, Error *err);

/* The same, from what cluster_points() gave. `name` is for messages. */
bool vq_quantise(Model *model, const Tree *tree, const Points *stored, float voxel,
                 const char *name, Error *err);

/* Writes each frame of a clusters stream as a frame of a model stream that has been begun. It
 * holds only the headers of a frame, and a few batches of splats. */
bool vq_stream(StreamWriter *writer, StreamReader *reader, Report *report, Error *err);
