/* Where lumps are smaller than a cell, their undersides merge into discs that face into the model.
 * Little of what those stand for can be seen, yet they stick out of the outline and darken it. So
 * the coarse levels drop them. The two sides of a thin wall cancel out, and both stay. */
#include "base/memory.h"
#include "base/random.h"
#include "cluster/parts.h"

/* Finer levels than have this many splats show too little outline to repay the work. */
enum { MOST_SPLATS = 20000, CORNERS = 8 };

/* A disc goes if its normal's dot product with the mean normal about it is below this. Between the
 * nodes, that of a wall's side can be as low as -0.09. */
static const float AGAINST = -0.11f;

/* The surface near one corner of the cells. */
typedef struct Node {
    uint64_t key; /* zero if it is unused */
    vec3 normals;
    float weight;
} Node;

typedef struct Facing {
    Node *nodes; /* a hash table */
    size_t size; /* a power of two */
    vec3 origin;
    float cell;
} Facing;

static Node *node_at(const Facing *field, vec3 corner)
{
    const uint64_t mask = (1u << 21) - 1;
    const uint64_t key = 1ull << 63 | ((uint64_t)(int64_t)corner.x & mask) << 42
                         | ((uint64_t)(int64_t)corner.y & mask) << 21
                         | ((uint64_t)(int64_t)corner.z & mask);
    size_t place = random_hash((uint32_t)key + random_hash((uint32_t)(key >> 32)));
    while (field->nodes[place &= field->size - 1].key && field->nodes[place].key != key)
        place++;
    field->nodes[place].key = key;
    return &field->nodes[place];
}

/* The nodes about a splat, and its trilinear share of each. */
static void find_nodes(Node **nodes, float *shares, const Facing *field, const Splat *splat)
{
    const vec3 at = scale3(sub3(splat->position, field->origin), 1 / field->cell);
    for (int i = 0; i < CORNERS; i++) {
        const vec3 corner = vec3(floorf(at.x) + (float)(i & 1), floorf(at.y) + (float)(i >> 1 & 1),
                                 floorf(at.z) + (float)(i >> 2));
        const vec3 apart = sub3(at, corner);
        nodes[i] = node_at(field, corner);
        shares[i] = (1 - absf(apart.x)) * (1 - absf(apart.y)) * (1 - absf(apart.z));
    }
}

static void add_part(const Facing *field, const Part *part)
{
    for (size_t i = 0; i < part->count; i++) {
        const Splat *splat = &part->splats[i];
        const vec3 normal =
            splat->shape & SPLAT_TWO_SIDED ? vec3(0, 0, 0) : normal_unpack(splat->normal);
        Node *nodes[CORNERS];
        float shares[CORNERS];
        find_nodes(nodes, shares, field, splat);
        for (int k = 0; k < CORNERS; k++) {
            const float weight = shares[k] * part->origins[i].weight;
            nodes[k]->normals = add3(nodes[k]->normals, scale3(normal, weight));
            nodes[k]->weight += weight;
        }
    }
}

static bool is_undercut(const Facing *field, const Splat *splat)
{
    const vec3 normal = normal_unpack(splat->normal);
    Node *nodes[CORNERS];
    float shares[CORNERS], along = 0, weight = 0;
    find_nodes(nodes, shares, field, splat);
    for (int k = 0; k < CORNERS; k++) {
        along += shares[k] * dot(nodes[k]->normals, normal);
        weight += shares[k] * nodes[k]->weight;
    }
    return !(splat->shape & SPLAT_TWO_SIDED) && along < AGAINST * weight;
}

/* A part keeps one splat at least. */
static void prune(Part *part, const Facing *field)
{
    uint16_t kept = 0;
    for (size_t i = 0; i < part->count; i++) {
        if (!is_undercut(field, &part->splats[i])) {
            part->splats[kept] = part->splats[i];
            part->origins[kept++] = part->origins[i];
        }
    }
    part->count = GREATER(kept, 1);
}

static bool prune_level(const Builder *builder, int level, size_t count, Error *err)
{
    Part *const parts = builder->closed.at, *const end = parts + builder->closed.count;
    Facing field = {.size = 1,
                    .origin = builder->open.at->splats->position,
                    .cell = ldexpf((float)builder->grid.voxel, level)};
    while (field.size <= count * CORNERS)
        field.size *= 2;
    field.nodes = memory_zeroed(field.size, sizeof *field.nodes, err);
    if (!field.nodes)
        return false;
    for (const Part *part = parts; part < end; part++)
        if (part->level == level)
            add_part(&field, part);
    for (Part *part = parts; part < end; part++)
        if (part->level == level)
            prune(part, &field);
    free(field.nodes);
    return true;
}

bool undercuts_drop(Builder *builder, Error *err)
{
    size_t counts[CLUSTER_LEVELS] = {0};
    for (size_t i = 0; i < builder->closed.count; i++)
        counts[builder->closed.at[i].level] += builder->closed.at[i].count;
    for (int level = builder->open.at->level; level > 0 && counts[level] <= MOST_SPLATS; level--)
        if (counts[level] > 0 && !prune_level(builder, level, counts[level], err))
            return false;
    return true;
}
