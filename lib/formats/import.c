#include "formats/import.h"

#include "base/memory.h"
#include "formats/framing.h"
#include "formats/ply.h"
#include "formats/xyz.h"

enum { TELLING_BYTES = 64 << 10 };

typedef struct Format {
    /* Whether an input is of this format, by its first TELLING_BYTES or more, or by all of it. */
    bool (*recognise)(Bytes start);
    /* Sets the points, the head's origin, bounds and voxel, and the up axis unless it is Y. */
    bool (*read)(Import *import, Input *in, Error *err);
} Format;

/* Makes splats of a cloud, unless reading it failed. Either way it frees the cloud. */
static bool import_cloud(Import *import, Cloud *cloud, double since, Error *err)
{
    const bool ok = !err->failed && cloud_settle(cloud, &import->head, &import->dropped, err);
    const Normals asked = import->options->normals == NORMALS_AUTO && cloud->is_fitted
                              ? NORMALS_KEEP
                              : import->options->normals;
    import->up = import->options->has_up ? import->options->up : cloud->up;
    import->points = cloud->points;
    cloud->points = (Points){0};
    cloud_free(cloud);
    if (!ok)
        return false;
    report_lap(import->report, "read", &since);
    report_progress(import->report, 0.2);
    Normals used = asked;
    if (!surface_finish(&import->points, &import->head, &used, import->report, err))
        return false;
    import->normals_wrong = used != asked;
    framing_find(&import->head, &import->points, import->up, import->options->has_up);
    return true;
}

static bool import_ply(Import *import, Input *in, Error *err)
{
    const double since = report_now();
    Cloud cloud = {.name = in->name};
    ply_read(&cloud, in, err);
    return import_cloud(import, &cloud, since, err);
}

static bool import_text(Import *import, Input *in, Error *err)
{
    const double since = report_now();
    Cloud cloud = {.name = in->name};
    xyz_read(&cloud, in, import->options->columns, err);
    return import_cloud(import, &cloud, since, err);
}

/* The first that recognises an input reads it. What none does may be a text cloud. */
static const Format formats[] = {
    {ply_recognise, import_ply},
};

bool import_file(Import *import, Input *in, Error *err)
{
    import->head = (StreamHead){.kind = STREAM_POINTS, .first = 1, .last = 1, .fps = 24};
    Bytes start = {0};
    if (!input_peek(&start, in, TELLING_BYTES, err))
        return false;
    if (start.size == 0)
        return fail(err, "%s: it is empty; check that what wrote it succeeded", in->name);
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->recognise(start))
            return import->options->columns
                       ? fail(err, "%s: it is no XYZ, PTS or CSV; leave out --columns", in->name)
                       : format->read(import, in, err);
    return import_text(import, in, err);
}
