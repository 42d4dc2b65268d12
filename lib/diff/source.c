#include "diff/source.h"

#include "base/memory.h"
#include "brick/bricks.h"
#include "image/exr.h"
#include "splat/cut.h"
#include "splat/kdtree.h"

bool source_open(Source *source, Input *in, const FrameList *wanted, Error *err)
{
    *source = (Source){.in = in};
    Bytes start = {0};
    if (!input_peek(&start, in, STREAM_MAGIC_SIZE, err))
        return false;
    if (image_recognise_any(start))
        return true;
    if (start.size > 0 && !stream_recognise(start))
        return fail(
            err,
            "%s: neither a stream, a PNG, an EXR nor a PFM; run a sculpt through sdf-eval, or a "
            "scan through splat-convert, first",
            in->name);

    source->is_stream = true;
    if (!stream_open(&source->reader, in, STREAM_ANY, wanted, err))
        return false;
    const uint32_t kind = source->reader.head.kind;
    source->has_splats = kind & STREAM_GEOMETRY;
    return source->has_splats || kind == STREAM_FRAMES
           || fail(err, "%s: a %s stream; run it through splat-render first", in->name,
                   stream_kind_name(kind));
}

static bool next_image(Source *source, Error *err)
{
    Bytes rest = {0};
    if (!input_peek(&rest, source->in, 1, err) || rest.size == 0)
        return false;
    source->frame++;
    return image_read_any(&source->image, source->in, err);
}

static bool read_pictures(Source *source, Error *err)
{
    Picture *picture = &source->picture;
    while (picture_next(picture, &source->reader, err))
        if (!RESERVE(source->planes, source->plane_capacity, picture->size, err)
            || !picture_read(source->planes, picture, &source->reader, err))
            return false;
    return !err->failed && picture_compose(&source->image, picture, source->planes, err);
}

static bool read_crossings(Points *points, StreamReader *reader, Error *err)
{
    Bricks bricks = {0};
    points->count = 0;
    if (bricks_read(&bricks, reader, err)
        && RESERVE(points->splats, points->capacity, bricks.crossing_count + 1, err))
        for (size_t i = 0; i < bricks.count; i++)
            points->count += brick_splats(points->splats + points->count, bricks_at(&bricks, i),
                                          (float)reader->head.voxel);
    bricks_free(&bricks);
    return !err->failed;
}

bool source_next(Source *source, Error *err)
{
    if (!source->is_stream)
        return !err->failed && next_image(source, err);
    if (!stream_next_frame(&source->reader, err))
        return false;
    source->frame = source->reader.frame;
    if (source->reader.head.kind == STREAM_BRICKS)
        return read_crossings(&source->points, &source->reader, err);
    return source->has_splats ? cut_read(&source->points, &source->reader, 0, err)
                              : read_pictures(source, err);
}

vec3 origin_shift(const StreamHead *from, const StreamHead *to)
{
    return vec3((float)(from->origin[0] - to->origin[0]), (float)(from->origin[1] - to->origin[1]),
                (float)(from->origin[2] - to->origin[2]));
}

bool source_restate(Source *source, const StreamHead *head, Error *err)
{
    const StreamHead *own = &source->reader.head;
    const vec3 shift = origin_shift(own, head);
    const float ratio = (float)(own->voxel / head->voxel);
    bool is_near = true;
#pragma omp parallel for reduction(& : is_near)
    for (size_t i = 0; i < source->points.count; i++) {
        Splat *splat = &source->points.splats[i];
        splat->position = add3(splat->position, shift);
        splat->shape = shape_pack(maxf(shape_radius(splat->shape) * ratio, 0x1p-24f),
                                  splat->shape & SPLAT_TWO_SIDED);
        is_near &=
            dot(splat->position, splat->position) <= 3 * KD_COORDINATE_LIMIT * KD_COORDINATE_LIMIT;
    }
    return is_near
           || fail(err,
                   "%s: its splats pass the limit of %g units from the origin; use splat-convert "
                   "--scale on both",
                   source->in->name, KD_COORDINATE_LIMIT);
}

void source_free(Source *source)
{
    stream_reader_free(&source->reader);
    points_free(&source->points);
    image_free(&source->image);
    free(source->planes);
    *source = (Source){0};
}
