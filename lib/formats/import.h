/* Other tools' files as splats. The format is known from the content. */
#pragma once

#include "base/report.h"
#include "formats/placement.h"
#include "formats/surface.h"
#include "soup/voxelise.h"

/* What the user may say of a file. Zero is each one's default. */
typedef struct ImportOptions {
    Normals normals;
    bool has_up; /* the user knows better than the format's habit */
    Up up;
    const char *columns; /* of a text cloud: names, with commas between */
    Fineness fineness;   /* of a mesh */
} ImportOptions;

/* One frame, in the file's own axes and units. */
typedef struct Import {
    const ImportOptions *options;
    Report *report;
    Paths *companions; /* it is given the other files that a mesh reads; may be NULL */

    StreamHead head;
    Points points;      /* the caller frees them, even after a failure */
    Up up;              /* by the format's habit, unless the user's was heeded */
    size_t dropped;     /* points that were not finite */
    bool normals_wrong; /* NORMALS_AUTO found them so, and replaced them */

    size_t triangles;             /* of a mesh, for which they and not points are `dropped` */
    char missing[SOUP_NOTE_SIZE]; /* a list of the files that a mesh had to do without */
} Import;

/* Reads the whole input. The caller sets `options` and `report` in a zeroed Import. */
bool import_file(Import *import, Input *in, Error *err);
