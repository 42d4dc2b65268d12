/* Other tools' files as splats. The format is known from the content. */
#pragma once

#include "base/report.h"
#include "formats/placement.h"

/* One frame, in the file's own axes and units. */
typedef struct Import {
    StreamHead head;
    Points points;  /* the caller frees them, even after a failure */
    size_t dropped; /* points that were not finite */
} Import;

/* Reads the whole input. */
bool import_file(Import *import, Input *in, Report *report, Error *err);
