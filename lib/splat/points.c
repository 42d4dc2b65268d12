#include "splat/points.h"

#include "base/memory.h"

enum { HALF_INFINITY = 0x7c00, CHECKED_TOGETHER = 1 << 14 };

bool splats_are_possible(const Splat *splats, size_t count)
{
    bool possible = true;
    for (const Splat *s = splats; s < splats + count; s++)
        possible &= isfinite(s->position.x + s->position.y + s->position.z)
                    & ((s->shape & ~SPLAT_TWO_SIDED) - 1 < HALF_INFINITY - 1)
                    & finish_is_possible(s->material.finish);
    return possible;
}

static bool are_all_possible(const Splat *splats, size_t count)
{
    bool possible = true;
#pragma omp parallel for reduction(&& : possible) if (count > 4 * CHECKED_TOGETHER)
    for (size_t i = 0; i < count; i += CHECKED_TOGETHER)
        possible = possible && splats_are_possible(splats + i, LESSER(count - i, CHECKED_TOGETHER));
    return possible;
}

bool points_read_some(Points *points, size_t wanted, StreamReader *reader, Error *err)
{
    Backlog backlog = {0};
    bool is_ragged = false;
    points->count = 0;
    while (points->count < wanted && stream_next_chunk(reader, err)) {
        if (reader->chunk.tag != TAG_POINTS || reader->chunk.size == 0)
            continue;
        const size_t end = points->count + DIVIDE_UP(reader->chunk.size, sizeof(Splat));
        if (end > POINTS_LIMIT)
            error_record(err, "%s: frame %d passes the limit of %d splats; use a larger voxel",
                         reader->input->name, reader->frame, POINTS_LIMIT);
        else if (RESERVE(points->splats, points->capacity, end, err))
            stream_defer(&backlog, points->splats, points->count * sizeof(Splat), reader, err);
        is_ragged |= reader->chunk.size % sizeof(Splat) != 0;
        points->count = end;
    }
    return backlog_clear(&backlog, points->splats, err)
           && ((!is_ragged && are_all_possible(points->splats, points->count))
               || stream_invalid(reader, "an impossible splat", err));
}

bool points_read(Points *points, StreamReader *reader, Error *err)
{
    return points_read_some(points, SIZE_MAX, reader, err);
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
