#include "base/memory.h"
#include "base/relay.h"
#include "cluster/parts.h"
#include "cluster/runs.h"

enum {
    STRETCH_POINTS = 1 << 14, /* about as many as one task cuts */
    STRETCH_SLACK = 1 << 10,  /* how far it may go on, to end where a large cell does */
    STRETCH_LIMIT = STRETCH_POINTS + STRETCH_SLACK,
    PIECE_POINTS = 32, /* at most */
    AHEAD = 96,        /* points to prefetch */
};

typedef struct Stretch {
    vec3 positions[STRETCH_LIMIT];     /* in voxels */
    uint32_t leaps[STRETCH_LIMIT + 1]; /* how good a place for a cut lies before each point */
    Piece pieces[STRETCH_LIMIT];
    size_t first, count, piece_count;
} Stretch;

static size_t stretch_start(const Builder *builder, size_t number)
{
    const size_t first = number * STRETCH_POINTS, count = builder->points->count;
    if (first == 0 || first + STRETCH_SLACK > count)
        return first == 0 ? 0 : count;
    size_t best = first;
    for (size_t i = first; i < first + STRETCH_SLACK; i++)
        best = builder->rifts[i] > builder->rifts[best] ? i : best;
    return best;
}

static void gather(Stretch *stretch, const Builder *builder)
{
    const Splat *splats = builder->points->splats;
    const uint32_t *order = builder->order + stretch->first;
    const uint8_t *rifts = builder->rifts + stretch->first;
    const float scale = (float)(1 / builder->grid.voxel);
    vec3 last = {0};
    for (size_t i = 0; i < stretch->count; i++) {
        __builtin_prefetch(&splats[order[LESSER(i + AHEAD, stretch->count - 1)]]);
        const vec3 position = scale3(splats[order[i]].position, scale);
        const vec3 step = sub3(position, last);
        stretch->positions[i] = last = position;
        stretch->leaps[i] = floatBitsToUint(dot(step, step) * (float)(1 + rifts[i] * rifts[i]));
    }
    stretch->leaps[stretch->count] = UINT32_MAX;
}

/* Ends each piece at the greatest leap within reach, so that cuts can fall on the jumps. */
static void find_pieces(Stretch *stretch)
{
    stretch->piece_count = 0;
    for (size_t first = 0, count = 0; first < stretch->count; first += count) {
        uint32_t best = 0;
        for (uint32_t i = 0; i < LESSER(PIECE_POINTS, stretch->count - first); i++)
            best = GREATER(best, stretch->leaps[first + 1 + i] / PIECE_POINTS * PIECE_POINTS + i);
        count = best % PIECE_POINTS + 1;

        Box box = BOX_EMPTY;
        for (size_t i = first; i < first + count; i++)
            box = box_with(box, stretch->positions[i]);
        stretch->pieces[stretch->piece_count++] = (Piece){.box = box, .count = (uint32_t)count};
    }
}

static bool cut_stretch(void *job, void *scratch, size_t turn, Error *err)
{
    (void)err;
    Stretch *stretch = scratch;
    stretch->first = stretch_start(job, turn);
    stretch->count = stretch_start(job, turn + 1) - stretch->first;
    gather(stretch, job);
    find_pieces(stretch);
    runs_cut(stretch->pieces, stretch->piece_count, CLUSTER_SPLATS / 4, 1);
    return true;
}

static bool add_leaves(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Parts *open = &((Builder *)job)->open;
    const Stretch *stretch = scratch;
    const Piece *piece = stretch->pieces;
    for (size_t done = 0; done < stretch->count;) {
        Part leaf = {.box = BOX_EMPTY, .first_point = (uint32_t)(stretch->first + done)};
        for (const Piece *end = piece + piece->run; piece < end; piece++) {
            leaf.box = box_join(leaf.box, piece->box);
            leaf.count += (uint16_t)piece->count;
        }
        if (!RESERVE(open->at, open->capacity, open->count + 1, err))
            return false;
        open->at[open->count++] = leaf;
        done += leaf.count;
    }
    return true;
}

bool leaves_cut(Builder *builder, Error *err)
{
    const Relay relay = {
        .job = builder,
        .turns = DIVIDE_UP(builder->points->count, STRETCH_POINTS),
        .scratch_size = sizeof(Stretch),
        .work = cut_stretch,
        .deliver = add_leaves,
    };
    return relay_run(&relay, err);
}

void part_splats(Splat *out, const Part *part, const Builder *builder)
{
    if (part->level > 0) {
        memcpy(out, part->splats, part->count * sizeof *out);
        return;
    }
    const uint32_t *order = builder->order + part->first_point;
    const size_t last = builder->points->count - 1 - part->first_point;
    for (size_t i = 0; i < part->count; i++) {
        __builtin_prefetch(&builder->points->splats[order[LESSER(i + AHEAD, last)]]);
        out[i] = builder->points->splats[order[i]];
    }
}
