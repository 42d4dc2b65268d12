#include "mesh/fan.h"

#define SLIVER 0.002f      /* the least height of a new triangle, over the length of its sides */
#define FLAT_ENOUGH 0.002f /* of a voxel: among such merges, the shortest is best */

static inline vec2 sub2(vec2 a, vec2 b)
{
    return vec2(a.x - b.x, a.y - b.y);
}

static inline float cross2(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float dot2(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

void fan_set(Fan *fan, const Vertex *vertices, uint32_t hub, const uint32_t *rim, uint32_t count)
{
    const Vertex *centre = &vertices[hub];
    float lengths[RIM_LIMIT];
    fan->count = count;
    for (uint32_t i = 0; i < count; i++) {
        fan->spokes[i] = sub3(vertices[rim[i]].position, centre->position);
        lengths[i] = length(fan->spokes[i]);
    }
    /* Each triangle counts roughly by its angle, so that at a sharp edge both faces are seen. */
    vec3 normal = vec3(0, 0, 1e-9f);
    for (uint32_t i = count - 1, next = 0; next < count; i = next++) {
        const float size =
            1.3f * lengths[i] * lengths[next] + dot(fan->spokes[i], fan->spokes[next]);
        fan->areas[i] = cross(fan->spokes[i], fan->spokes[next]);
        normal = add3(normal, scale3(fan->areas[i], 1 / size));
    }
    normal = normalize(normal);
    const Tangents plane = tangents_of(normal);
    for (uint32_t i = 0; i < count; i++) {
        const vec3 spoke = fan->spokes[i];
        const uint8_t *colour = vertices[rim[i]].colour;
        fan->flat[i] = fan->flat[i + count] = vec2(dot(spoke, plane.u), dot(spoke, plane.v));
        fan->rim[i] = fan->rim[i + count] = (Channels){
            dot(spoke, normal), (float)(colour[0] - centre->colour[0]),
            (float)(colour[1] - centre->colour[1]), (float)(colour[2] - centre->colour[2])};
    }
}

/* The volume that the triangles sweep, as the hub slides to the target. */
float fan_rank(const Fan *fan, uint32_t target)
{
    const vec3 spoke = fan->spokes[target];
    float volume = FLAT_ENOUGH * dot(spoke, spoke);
    for (uint32_t i = 0; i < fan->count; i++)
        volume += absf(dot(spoke, fan->areas[i]));
    return volume;
}

bool fan_is_sound(const Fan *fan, uint32_t target)
{
    const vec2 *flat = fan->flat + target, first = sub2(flat[1], flat[0]);
    bool is_sound = true, is_past_half = false;
    for (uint32_t i = 1; i + 1 < fan->count; i++) {
        const vec2 a = sub2(flat[i], flat[0]), b = sub2(flat[i + 1], flat[0]);
        const bool ends_past_half = cross2(first, b) < 0;
        is_sound &=
            (cross2(a, b) > SLIVER * (dot2(a, a) + dot2(b, b))) & (ends_past_half >= is_past_half);
        is_past_half = ends_past_half;
    }
    return is_sound;
}

static inline Drift drift_with(Drift drift, Channels gap)
{
    return (Drift){maxf(drift.distance, absf(gap[0])),
                   maxf(maxf(drift.colour, absf(gap[1])), maxf(absf(gap[2]), absf(gap[3])))};
}

/* For a hub that a fold has left outside its rim: the gap to the nearest point of that rim. */
static Drift drift_to_rim(const Fan *fan)
{
    Drift least = {INFINITY, 0};
    for (uint32_t i = fan->count - 1, next = 0; next < fan->count; i = next++) {
        const vec3 side = sub3(fan->spokes[next], fan->spokes[i]);
        const float t = clampf(-dot(fan->spokes[i], side) / dot(side, side), 0, 1);
        Channels gap = fan->rim[i] + (fan->rim[next] - fan->rim[i]) * t;
        gap[0] = length(add3(fan->spokes[i], scale3(side, t)));
        if (gap[0] < least.distance)
            least = drift_with((Drift){0}, gap);
    }
    return least;
}

static Drift drift_at_hub(const Fan *fan, uint32_t target)
{
    const vec2 *flat = fan->flat + target;
    const Channels *rim = fan->rim + target;
    for (uint32_t i = 1; i + 1 < fan->count; i++) {
        const float a = cross2(flat[i], flat[i + 1]), b = cross2(flat[i + 1], flat[0]);
        const float c = cross2(flat[0], flat[i]);
        if (minf(a, minf(b, c)) >= 0)
            return drift_with((Drift){0}, (rim[0] * a + rim[i] * b + rim[i + 1] * c) / (a + b + c));
    }
    return drift_to_rim(fan);
}

/* An old triangle that faces backwards may lie over no new one, so its whole width counts. */
static float widest_fold(const Fan *fan)
{
    float widest = 0;
    for (uint32_t i = fan->count - 1, next = 0; next < fan->count; i = next++) {
        const vec3 a = fan->spokes[i], b = fan->spokes[next];
        if (cross2(fan->flat[i], fan->flat[next]) < 0)
            widest = maxf(widest, length(fan->areas[i])
                                      / maxf(maxf(length(a), length(b)), length(sub3(b, a))));
    }
    return widest;
}

/* Both surfaces are flat between their edges, so the widest gap between them is at the hub, or
 * where an old edge passes over a new one. */
Drift fan_drift(const Fan *fan, uint32_t target)
{
    const vec2 *flat = fan->flat + target;
    const Channels *rim = fan->rim + target;
    Drift drift = drift_at_hub(fan, target);
    drift.distance = maxf(drift.distance, widest_fold(fan));
    for (uint32_t end = 2; end + 1 < fan->count; end++) {
        const vec2 edge = sub2(flat[end], flat[0]);
        const float offset = cross2(flat[0], edge);
        const uint32_t first = offset > 0 ? 1 : end + 1, last = offset > 0 ? end : fan->count;
        for (uint32_t old = first; old < last; old++) {
            const float scale = 1 / cross2(flat[old], edge);
            const float on_old = offset * scale, on_new = cross2(flat[0], flat[old]) * scale;
            const Channels gap = rim[0] + (rim[end] - rim[0]) * on_new - rim[old] * on_old;
            if ((minf(on_old, on_new) >= 0) & (maxf(on_old, on_new) <= 1))
                drift = drift_with(drift, gap);
        }
    }
    return drift;
}
