/* Grouping points into a tree of clusters, with filtered levels of detail. */
#pragma once

#include "base/report.h"
#include "stream/reader.h"
#include "stream/writer.h"

/* Writes each frame of a points stream as a frame of a clusters stream that has been begun. The
 * result is the same for any thread count. */
bool cluster_stream(StreamWriter *writer, StreamReader *reader, Report *report, Error *err);
