#include "view/hide.h"

#include "view/hue.h"

/* Clusters that stand for a model's shape. */
enum { OUTLINE_CLUSTERS = 24 };

/* A way is closed if a splat lies within this cosine of it. */
static const float CLOSED = 0.9f;

static const Model *model_of(const World *world, const Instance *instance)
{
    return &world_geometry(world, instance)->model;
}

/* The root's splats are filtered from all the others. */
vec3 hide_colour(const World *world, const Instance *instance, bool amber)
{
    const Model *model = model_of(world, instance);
    vec3 sum = {0, 0, 0};
    if (model->outline.clusters == 0)
        return sum;
    Splat splats[CLUSTER_SPLATS];
    const uint count = cluster_splat_count(model->clusters[0]);
    model_decode(splats, model, 0);
    for (uint i = 0; i < count; i++)
        sum = add3(sum, material_colour(splats[i].material));
    return skin_hue(scale3(mul3(sum, instance->tint), 1 / (float)count), amber);
}

/* A bit for each face and corner of a cube, if a unit vector points near it. */
static uint32_t ways_near(vec3 way)
{
    const float along[] = {way.x, -way.x, way.y, -way.y, way.z, -way.z};
    const uint32_t corner = (way.x > 0) + 2u * (way.y > 0) + 4u * (way.z > 0);
    uint32_t ways = absf(way.x) + absf(way.y) + absf(way.z) > CLOSED * sqrtf(3) ? 64u << corner : 0;
    for (uint32_t i = 0; i < 6; i++)
        ways |= along[i] > CLOSED ? 1u << i : 0;
    return ways;
}

bool hide_surrounds(const World *world, const Instance *instance, vec3 point)
{
    const Model *model = model_of(world, instance);
    const vec3 own = axes_apply(instance->to_model, sub3(point, instance->to_world.at));
    uint32_t ways = 0;
    for (uint32_t i = 0; i < model->outline.clusters && i < OUTLINE_CLUSTERS; i++) {
        Splat splats[CLUSTER_SPLATS];
        model_decode(splats, model, i);
        for (uint k = 0; k < cluster_splat_count(model->clusters[i]); k++) {
            const vec3 apart = sub3(splats[k].position, own);
            ways |= ways_near(scale3(apart, 1 / maxf(length(apart), 1e-30f)));
        }
    }
    return ways == (1u << 14) - 1;
}
