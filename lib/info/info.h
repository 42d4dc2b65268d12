/* What a stream holds, and how it was made. */
#pragma once

#include "base/report.h"
#include "cli/facts.h"
#include "stream/reader.h"

/* Reads and checks a stream of any kind to its end. Of a sequence, each count is the largest that
 * any wanted frame has, and the box holds them all. */
bool info_describe(Facts *facts, StreamReader *reader, Report *report, Error *err);
