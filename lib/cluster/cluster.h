/* Grouping points into a tree of clusters, with filtered levels of detail. */
#pragma once

#include "base/report.h"
#include "splat/clusters.h"
#include "splat/points.h"

/* Writes each frame of a points stream as a frame of a clusters stream that has been begun. The
 * result is the same for any thread count. */
bool cluster_stream(StreamWriter *writer, StreamReader *reader, Report *report, Error *err);

/* The same for one frame in memory. `tree` and `stored` start zeroed; the second gets the splats of
 * each cluster in turn. `name` is for messages. */
bool cluster_points(Tree *tree, Points *stored, const Points *points, const StreamHead *head,
                    const char *name, Error *err);
