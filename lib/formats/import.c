#include "formats/import.h"

#include "formats/ply.h"

enum { TELLING_BYTES = 16 };

static bool read_cloud(Cloud *cloud, Input *in, Error *err)
{
    Bytes start = {0};
    if (!input_peek(&start, in, TELLING_BYTES, err))
        return false;
    if (start.size == 0)
        return fail(err, "%s: it is empty; check that what wrote it succeeded", in->name);
    if (ply_recognise(start))
        return ply_read(cloud, in, err);
    return fail(err,
                "%s: neither a PLY nor a stream; save a scan as PLY, or run a sculpt through "
                "sdf-eval first",
                in->name);
}

bool import_file(Import *import, Input *in, Normals normals, Report *report, Error *err)
{
    *import = (Import){.head = {.kind = STREAM_POINTS, .first = 1, .last = 1, .fps = 24}};
    double since = report_now();
    Cloud cloud = {.name = in->name};
    const bool ok =
        read_cloud(&cloud, in, err) && cloud_settle(&cloud, &import->head, &import->dropped, err);
    import->points = cloud.points;
    cloud.points = (Points){0};
    cloud_free(&cloud);
    if (!ok)
        return false;
    report_lap(report, "read", &since);
    report_progress(report, 0.2);
    Normals used = normals;
    const bool finished = surface_finish(&import->points, &import->head, &used, report, err);
    import->normals_wrong = used != normals;
    return finished;
}
