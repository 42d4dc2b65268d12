#include "formats/import.h"

#include "base/memory.h"
#include "formats/foreign.h"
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
    if (fineness_is_given(import->options->fineness))
        error_record(err, "%s: it has points, and no faces; leave out -r and --voxel", cloud->name);
    const bool ok = !err->failed && cloud_settle(cloud, &import->head, &import->dropped, err);
    const Normals asked = import->options->normals == NORMALS_AUTO && cloud->is_fitted
                              ? NORMALS_KEEP
                              : import->options->normals;
    import->up = import->options->has_up ? import->options->up : cloud->up;
    import->head.traits = cloud->is_fitted ? TRAIT_LIT : 0;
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

/* Likewise, of a mesh. */
static bool import_soup(Import *import, Soup *soup, double since, Error *err)
{
    report_lap(import->report, "read", &since);
    for (size_t i = 0; import->options->normals == NORMALS_ESTIMATE && i < soup->shell_count; i++) {
        free(soup->shells[i].normals);
        soup->shells[i].normals = NULL;
    }
    Voxelised result = {&import->points, &import->head, 0};
    bool ok = !err->failed
              && soup_voxelise(&result, soup, import->options->fineness, import->report, err);
    import->dropped = result.dropped;
    import->triangles = soup->triangle_count;
    memcpy(import->missing, soup->missing, sizeof import->missing);
    FOR_EACH_PATH (path, &soup->companions)
        ok = ok && (!import->companions || paths_add(import->companions, path, err));
    soup_free(soup);
    return ok;
}

static bool import_foreign(Import *import, bool (*read)(Soup *, Input *, Error *), Input *in,
                           Error *err)
{
    const double since = report_now();
    Soup soup = {.name = in->name, .path = in->path};
    read(&soup, in, err);
    return import_soup(import, &soup, since, err);
}

static bool import_gltf(Import *import, Input *in, Error *err)
{
    return import_foreign(import, gltf_read, in, err);
}

static bool import_obj(Import *import, Input *in, Error *err)
{
    return import_foreign(import, obj_read, in, err);
}

static bool import_stl(Import *import, Input *in, Error *err)
{
    import->up = UP_Z;
    return import_foreign(import, stl_read, in, err);
}

static bool import_ply(Import *import, Input *in, Error *err)
{
    const double since = report_now();
    Cloud cloud = {.name = in->name};
    Soup soup = {.name = in->name, .path = in->path};
    ply_read(&cloud, &soup, in, err);
    if (soup.shell_count == 0)
        return import_cloud(import, &cloud, since, err);
    cloud_free(&cloud);
    return import_soup(import, &soup, since, err);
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
    {gltf_recognise, import_gltf},
    {stl_recognise, import_stl},
    {obj_recognise, import_obj},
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
