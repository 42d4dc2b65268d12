#include "splat/points.h"

#include "base/memory.h"

enum { HALF_INFINITY = 0x7c00 };

bool splats_are_possible(const Splat *splats, size_t count)
{
    bool possible = true;
    for (const Splat *s = splats; s < splats + count; s++)
        possible &= isfinite(s->position.x + s->position.y + s->position.z)
                    & ((s->shape & ~SPLAT_TWO_SIDED) - 1 < HALF_INFINITY - 1)
                    & finish_is_possible(s->material.finish);
    return possible;
}

bool points_read_some(Points *points, StreamReader *reader, Error *err)
{
    do {
        if (!stream_next_chunk(reader, err))
            return false;
    } while (reader->chunk.tag != TAG_POINTS || reader->chunk.size == 0);

    const size_t count = DIVIDE_UP(reader->chunk.size, sizeof(Splat));
    if (points->count + count > POINTS_LIMIT)
        return fail(err, "%s: frame %d passes the limit of %d splats; use a larger voxel",
                    reader->input->name, reader->frame, POINTS_LIMIT);
    if (!RESERVE(points->splats, points->capacity, points->count + count, err)
        || !stream_read(points->splats + points->count, reader, err))
        return false;
    if (reader->chunk.size % sizeof(Splat) != 0
        || !splats_are_possible(points->splats + points->count, count))
        return stream_invalid(reader, "an impossible splat", err);
    points->count += count;
    return true;
}

bool points_read(Points *points, StreamReader *reader, Error *err)
{
    points->count = 0;
    while (points_read_some(points, reader, err))
        continue;
    return !err->failed;
}

bool points_write(StreamWriter *writer, const Splat *splats, size_t count, Error *err)
{
    return stream_write_array(writer, TAG_POINTS, splats, count, sizeof *splats, err);
}

void points_free(Points *points)
{
    free(points->splats);
    *points = (Points){0};
}
