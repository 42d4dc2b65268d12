#include "march/proxy.h"

#include "base/memory.h"
#include "base/relay.h"
#include "cluster/cluster.h"
#include "march/filter.h"
#include "vq/vq.h"

enum { FACINGS = 6, WANTED_CELLS = 400000 /* on the faces of the stream's box */ };

typedef struct Job {
    const Bricks *bricks;
    uint32_t shift; /* from voxels to the proxy's cells */
    float voxel;
    Filter filter;
    Points points;
} Job;

typedef struct Parcel {
    size_t count;
    Splat splats[TILE_BRICKS * BRICK_EDGES];
} Parcel;

/* The crossings in one cell that face one way. */
typedef struct Bin {
    Blend blend;
    vec3 position;
} Bin;

static uint32_t shift_for(const StreamHead *head)
{
    const vec3 size = scale3(sub3(head->max, head->min), (float)(1 / head->voxel));
    const float area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    return area > 4 * WANTED_CELLS ? 2 : area > WANTED_CELLS;
}

StreamHead proxy_head(const StreamHead *head)
{
    StreamHead own = *head;
    own.voxel *= 1 << shift_for(head);
    return own;
}

static uint32_t facing_of(vec3 n)
{
    const float x = absf(n.x), y = absf(n.y), z = absf(n.z);
    return x >= y && x >= z ? n.x > 0 : y >= z ? 2 + (n.y > 0) : 4u + (n.z > 0);
}

/* Writes a splat for each way that the surface faces in each cell, and returns how many. */
static size_t thin_out(Splat *out, const Brick *brick, const Job *job)
{
    Splat splats[BRICK_EDGES];
    Bin bins[BRICK_EDGES];
    uint8_t numbers[BRICK_SAMPLES][FACINGS] = {0}; /* of the bins, from one */
    const uint32_t count = brick_splats(splats, brick, 1);
    uint8_t bin_count = 0;
    for (const Splat *splat = splats; splat < splats + count; splat++) {
        const vec3 own = sub3(splat->position, brick_corner(brick));
        const vec3 normal = normal_unpack(splat->normal);
        const uint32_t x = LESSER((uint32_t)own.x, 3), y = LESSER((uint32_t)own.y, 3),
                       z = LESSER((uint32_t)own.z, 3);
        const uint32_t cell = x >> job->shift | y >> job->shift << 2 | z >> job->shift << 4;
        uint8_t *number = &numbers[cell][facing_of(normal)];
        if (*number == 0)
            bins[(*number = ++bin_count) - 1] = (Bin){0};
        Bin *bin = &bins[*number - 1];
        const Blend blend = blend_of(normal, splat->material, &job->filter);
        blend_add(&bin->blend, &blend, 1);
        bin->position = add3(bin->position, splat->position);
    }

    /* A splat for a few crossings is smaller, so that it does not stand out from an edge. */
    const float side = (float)(1 << job->shift);
    for (uint32_t i = 0; i < bin_count; i++) {
        const Blend *blend = &bins[i].blend;
        const float radius = SPLAT_RADIUS * minf(sqrtf(blend_weight(blend)) / side, 1);
        out[i] = (Splat){scale3(bins[i].position, job->voxel / blend_weight(blend)),
                         normal_pack(blend_normal(blend)), blend_material(blend, &job->filter),
                         shape_pack(radius, false)};
    }
    return bin_count;
}

static bool thin_tile(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    const BrickTile *tile = &job->bricks->tiles[turn];
    Parcel *parcel = scratch;
    parcel->count = 0;
    for (uint32_t i = 0; i < tile->count; i++) {
        const Brick *brick = bricks_at(job->bricks, tile->first + i);
        if (brick_crossing_count(brick->z_counts) > 0)
            parcel->count += thin_out(parcel->splats + parcel->count, brick, job);
    }
    return true;
}

static bool add_splats(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Points *points = &((Job *)context)->points;
    const Parcel *parcel = scratch;
    if (!RESERVE(points->splats, points->capacity, points->count + parcel->count + 1, err))
        return false;
    memcpy(points->splats + points->count, parcel->splats, parcel->count * sizeof(Splat));
    points->count += parcel->count;
    return true;
}

bool proxy_build(Model *model, const Bricks *bricks, const StreamReader *reader, Error *err)
{
    const StreamHead head = proxy_head(&reader->head);
    Job job = {bricks, shift_for(&reader->head), (float)reader->head.voxel,
               .filter = filter_make()};
    const Relay relay = {&job, bricks->tile_count, sizeof(Parcel), .work = thin_tile,
                         .deliver = add_splats};
    const char *name = reader->input->name;
    Tree tree = {0};
    Points stored = {0};
    const bool ok = relay_run(&relay, err)
                    && cluster_points(&tree, &stored, &job.points, &head, name, err)
                    && vq_quantise(model, &tree, &stored, (float)head.voxel, name, err);
    points_free(&job.points);
    points_free(&stored);
    tree_free(&tree);
    return ok;
}
