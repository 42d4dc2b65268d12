/* Other tools' files as splats. The format is known from the content. */
#pragma once

#include "base/report.h"
#include "formats/surface.h"

/* One frame, in the file's own axes and units. */
typedef struct Import {
    StreamHead head;
    Points points;      /* the caller frees them, even after a failure */
    size_t dropped;     /* points that were not finite */
    bool normals_wrong; /* NORMALS_AUTO found them so, and replaced them */
} Import;

/* Reads the whole input. */
bool import_file(Import *import, Input *in, Normals normals, Report *report, Error *err);
