#include "formats/import.h"

#include "base/memory.h"
#include "formats/ply.h"

enum { TELLING_BYTES = 64 << 10 };

typedef struct Format {
    /* Whether an input is of this format, by its first TELLING_BYTES or more, or by all of it. */
    bool (*recognise)(Bytes start);
    /* Sets the points, the head's origin, bounds and voxel, and the up axis unless it is Y. */
    bool (*read)(Import *import, Input *in, Error *err);
} Format;

typedef bool CloudReader(Cloud *cloud, Input *in, Error *err);

static bool import_cloud(Import *import, CloudReader *read, Input *in, Error *err)
{
    double since = report_now();
    Cloud cloud = {.name = in->name};
    const bool ok =
        read(&cloud, in, err) && cloud_settle(&cloud, &import->head, &import->dropped, err);
    import->points = cloud.points;
    import->up = cloud.up;
    const Normals asked = import->options->normals == NORMALS_AUTO && cloud.is_fitted
                              ? NORMALS_KEEP
                              : import->options->normals;
    cloud.points = (Points){0};
    cloud_free(&cloud);
    if (!ok)
        return false;
    report_lap(import->report, "read", &since);
    report_progress(import->report, 0.2);
    Normals used = asked;
    const bool finished =
        surface_finish(&import->points, &import->head, &used, import->report, err);
    import->normals_wrong = used != asked;
    return finished;
}

static bool import_ply(Import *import, Input *in, Error *err)
{
    return import_cloud(import, ply_read, in, err);
}

/* The first that recognises an input reads it. */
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
            return format->read(import, in, err);
    return fail(err,
                "%s: neither a PLY nor a stream; save a scan as PLY, or run a sculpt through "
                "sdf-eval first",
                in->name);
}
