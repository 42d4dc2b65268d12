#include "brick/bricks.h"

#include "base/memory.h"

enum { KNOWN_BITS = 2 * BRICK_MANY_FINISHES - 1 };
enum { MANY_WORDS = 1 << 17 }; /* that repay waking the threads */

static int32_t tile_place(const Brick *brick, uint32_t axis)
{
    const int32_t place = brick_place(brick->xy, brick->z_counts, axis);
    return (place - (int32_t)brick_place_in_tile(brick, axis)) / TILE_SIDE;
}

static bool is_near_box(const Brick *brick, const StreamHead *head)
{
    const float voxel = (float)head->voxel, middle = 0.5f * BRICK_SIZE;
    const vec3 centre = scale3(add3(brick_corner(brick), vec3(middle, middle, middle)), voxel);
    const vec3 past = max3(sub3(head->min, centre), sub3(centre, head->max));
    return maxf(past.x, maxf(past.y, past.z)) <= BRICKS_MARGIN * voxel;
}

/* Whether it fits in `room` words, has the crossings that its signs call for, and glows finitely.
 */
static bool is_possible(const Brick *brick, size_t room)
{
    if (room < BRICK_HEAD_WORDS || brick->z_counts > KNOWN_BITS || brick->beyond[1] > UINT16_MAX
        || room < brick_word_count(brick->z_counts))
        return false;
    const uint64_t inside = brick_inside(brick);
    uint32_t count = 0;
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        count += (uint32_t)__builtin_popcountll(brick_crossed_edges(brick, inside, axis));
    if (count != brick_crossing_count(brick->z_counts))
        return false;

    const uint32_t finishes = brick->z_counts & BRICK_MANY_FINISHES ? count : LESSER(count, 1);
    bool is_finite = true;
    for (uint32_t i = 0; i < finishes; i++)
        is_finite &= finish_is_possible(brick_material(brick, i).finish);
    return is_finite;
}

/* A tile's words, and what they prove to hold. */
typedef struct Stretch {
    size_t first, end;
    size_t crossing_count;
    const char *fault; /* NULL if there is none */
} Stretch;

/* Sets the tile's place and count, and returns what is wrong with its words, if anything. */
static const char *survey(BrickTile *tile, Stretch *stretch, const uint32_t *words,
                          const StreamHead *head)
{
    *tile = (BrickTile){0};
    uint16_t taken[TILE_SIDE][TILE_SIDE] = {0};
    for (size_t at = stretch->first; at < stretch->end; tile->count++) {
        const Brick *brick = (const Brick *)(words + at);
        if (!is_possible(brick, stretch->end - at))
            return "an impossible brick";
        bool is_in_place = is_near_box(brick, head);
        UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            is_in_place &= tile->count == 0 || tile->place[axis] == tile_place(brick, axis);
            tile->place[axis] = tile_place(brick, axis);
        }
        uint16_t *row = &taken[brick_place_in_tile(brick, 2)][brick_place_in_tile(brick, 1)];
        const uint16_t bit = (uint16_t)(1u << brick_place_in_tile(brick, 0));
        if (!is_in_place || *row & bit)
            return "a brick out of place";
        *row |= bit;

        at += brick_word_count(brick->z_counts);
        stretch->crossing_count += brick_crossing_count(brick->z_counts);
    }
    return NULL;
}

bool bricks_refuse(const char *name, int32_t frame, Error *err)
{
    return fail(err, "%s: frame %d passes the limit of %.0f GB of bricks; use a larger voxel", name,
                frame, BRICKS_BYTES_LIMIT * 1e-9);
}

/* Reads the frame's words, and gives each chunk a stretch in an array that the caller frees. */
static bool read_words(Stretch **stretches, Bricks *bricks, StreamReader *reader, Error *err)
{
    Backlog backlog = {0};
    size_t capacity = 0;
    while (stream_next_chunk(reader, err)) {
        if (reader->chunk.tag != TAG_BRICKS || reader->chunk.size == 0)
            continue;
        const size_t first = bricks->word_count;
        const size_t end = bricks->word_count += DIVIDE_UP(reader->chunk.size, sizeof(uint32_t));
        if (end * sizeof(uint32_t) > BRICKS_BYTES_LIMIT)
            bricks_refuse(reader->input->name, reader->frame, err);
        else if (RESERVE(bricks->words, bricks->word_capacity, end, err)
                 && RESERVE(*stretches, capacity, bricks->tile_count + 1, err)
                 && stream_defer(&backlog, bricks->words, first * sizeof(uint32_t), reader, err))
            (*stretches)[bricks->tile_count++] = (Stretch){
                first, end,
                .fault = reader->chunk.size % sizeof(uint32_t) ? "an impossible brick" : NULL};
    }
    return backlog_clear(&backlog, bricks->words, err);
}

static bool find_tiles(Bricks *bricks, Stretch *stretches, const StreamReader *reader, Error *err)
{
    if (!RESERVE(bricks->tiles, bricks->tile_capacity, bricks->tile_count, err))
        return false;
#pragma omp parallel for schedule(dynamic, 4) if (bricks->word_count > MANY_WORDS)
    for (size_t i = 0; i < bricks->tile_count; i++)
        if (!stretches[i].fault)
            stretches[i].fault =
                survey(&bricks->tiles[i], &stretches[i], bricks->words, &reader->head);
    for (size_t i = 0; i < bricks->tile_count; i++) {
        if (stretches[i].fault)
            return stream_invalid(reader, stretches[i].fault, err);
        bricks->tiles[i].first = (uint32_t)bricks->count;
        bricks->count += bricks->tiles[i].count;
        bricks->crossing_count += stretches[i].crossing_count;
    }
    return true;
}

static bool find_starts(Bricks *bricks, const Stretch *stretches, Error *err)
{
    if (!RESERVE(bricks->starts, bricks->capacity, bricks->count, err))
        return false;
#pragma omp parallel for schedule(static) if (bricks->word_count > MANY_WORDS)
    for (size_t i = 0; i < bricks->tile_count; i++) {
        uint32_t *start = bricks->starts + bricks->tiles[i].first;
        for (size_t at = stretches[i].first; at < stretches[i].end;
             at += brick_word_count(((const Brick *)(bricks->words + at))->z_counts))
            *start++ = (uint32_t)at;
    }
    return true;
}

static int compare_tiles(const void *a, const void *b)
{
    const int32_t *p = ((const BrickTile *)a)->place, *q = ((const BrickTile *)b)->place;
    return p[2] != q[2] ? p[2] - q[2] : p[1] != q[1] ? p[1] - q[1] : p[0] - q[0];
}

bool bricks_read(Bricks *bricks, StreamReader *reader, Error *err)
{
    bricks->word_count = bricks->count = bricks->tile_count = bricks->crossing_count = 0;
    Stretch *stretches = NULL;
    const bool ok =
        read_words(&stretches, bricks, reader, err)
        && (!stretches
            || (find_tiles(bricks, stretches, reader, err) && find_starts(bricks, stretches, err)));
    free(stretches);
    if (!ok || bricks->tile_count == 0)
        return ok;

    qsort(bricks->tiles, bricks->tile_count, sizeof *bricks->tiles, compare_tiles);
    for (size_t i = 1; i < bricks->tile_count; i++)
        if (compare_tiles(&bricks->tiles[i - 1], &bricks->tiles[i]) == 0)
            return stream_invalid(reader, "two tiles of bricks in one place", err);
    return true;
}

const BrickTile *bricks_find_tile(const Bricks *bricks, int32_t x, int32_t y, int32_t z)
{
    const BrickTile key = {.place = {x, y, z}};
    return bricks->tile_count
               ? bsearch(&key, bricks->tiles, bricks->tile_count, sizeof key, compare_tiles)
               : NULL;
}

void bricks_free(Bricks *bricks)
{
    free(bricks->words);
    free(bricks->starts);
    free(bricks->tiles);
    *bricks = (Bricks){0};
}

uint32_t brick_splats(Splat *out, const Brick *brick, float voxel)
{
    const uint64_t inside = brick_inside(brick);
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint64_t edges = brick_crossed_edges(brick, inside, axis); edges; edges &= edges - 1) {
            const uint32_t sample = (uint32_t)__builtin_ctzll(edges);
            const uint32_t crossing = brick_crossing(brick, count);
            float at[3];
            for (uint32_t i = 0; i < 3; i++)
                at[i] = (float)bits_of(sample, 2 * i, 2) + BRICK_OFFSET;
            at[axis] += crossing_along(crossing);
            out[count] =
                (Splat){scale3(add3(brick_corner(brick), vec3(at[0], at[1], at[2])), voxel),
                        normal_pack(crossing_normal(crossing)), brick_material(brick, count),
                        shape_pack(SPLAT_RADIUS, false)};
            count++;
        }
    }
    return count;
}
