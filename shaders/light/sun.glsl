/* Sun shadows. A sample picks one point of the sun's disc, and asks the shadow map whether the
 * ray to it is blocked at the height of whatever lies over or near the surface. So a shadow is
 * sharp where it touches its caster, and spreads with the distance from it. */
#ifndef SUN_GLSL
#define SUN_GLSL

#include "light/lighting.h"
#include "surface.glsl"
#include "view/marks.glsl"

/* A blocker must stand this many texels and grains above the surface's plane. That clears its own
 * discs, which the map may hold at a coarser level, and leaves shadows in their places. */
const float LIFT_TEXELS = 1.4, LIFT_GRAINS = 0.9;
/* In grazing light that would pass over near blockers. So along the light it is at most this many
 * lifts, and the surface is raised by the rest, and by as far as a texel's centre may lie off. */
const float STEEPEST = 3.0, GRAZING_TEXELS = 0.7;

/* A surface, in a map: x and y in texels, and z in units along the light. */
struct Receiver {
    ShadowMap map;
    vec3 place;
    vec2 slope;  /* of its plane: depth for each texel */
    float depth; /* of the map, in units */
    float slack; /* the lift, along the light */
};

bool map_holds(ShadowMap map, vec2 texel, float margin)
{
    const vec2 size = vec2(ivec2(map.size & 0xffffu, map.size >> 16));
    return all(greaterThanEqual(texel, vec2(margin))) && all(lessThan(texel, size - margin));
}

/* How far above the receiver a blocker lies, at an offset in texels; zero if there is none. What
 * lies under the receiver's own plane cannot block it. Past its edges, a map repeats them. */
float blocker_height(Receiver receiver, vec2 offset)
{
    const ivec2 size = ivec2(receiver.map.size & 0xffffu, receiver.map.size >> 16);
    const vec2 texel = clamp(floor(receiver.place.xy + offset), vec2(0.0), vec2(size - 1));
    const uint high = mark_high_at(receiver.map.marks, uint(int(texel.y) * size.x + int(texel.x)));
    const float height = receiver.place.z - mark_depth(high) * receiver.depth;
    const float plane = -dot(receiver.slope, texel + 0.5 - receiver.place.xy);
    return high != NO_MARK && height > max(plane + receiver.slack, 0.0) ? height : 0.0;
}

/* The finest map that holds a place with room to spare, which is a share of its height. */
ShadowMap map_for(Lightings lighting, uint sun, vec2 place, float room)
{
    const uint count = lighting.at[0].suns[sun].map_count;
    ShadowMap chosen = lighting.at[0].suns[sun].maps[CASCADE_LIMIT - 1u];
    [[unroll]] for (int i = int(CASCADE_LIMIT) - 2; i >= 0; i--)
    {
        ShadowMap map = lighting.at[0].suns[sun].maps[i];
        const float margin = 2.0 + room * float(int(map.size >> 16));
        if (i + 1 >= count || map_holds(map, place * map.focal + map.offset, margin))
            chosen = map;
    }
    return chosen;
}

/* Whether the point `disc` of the sun's unit disc lights the surface; never, unless that is
 * `wanted`. `jitter` is two more numbers from 0 to 1. */
bool sun_reaches(Lightings lighting, uint index, Axes axes, float spread, Surface surface,
                 vec2 disc, vec2 jitter, bool wanted)
{
    const vec3 place = axes_project(axes, surface.position),
               normal = axes_project(axes, surface.normal);
    const bool mapped = lighting.at[0].suns[index].map_count > 0u;

    /* The room varies, to hide the seam between two maps. */
    Receiver receiver;
    receiver.map = map_for(lighting, index, place.xy, (0.02 + 0.2 * spread) * jitter.y);
    const float focal = receiver.map.focal, texel = 1.0 / focal;
    const float lift = LIFT_TEXELS * texel + LIFT_GRAINS * surface.grain;
    const float slant = 1.0 / max(-normal.z, 0.05), gentle = min(slant, STEEPEST);
    const float raise = (lift + GRAZING_TEXELS * texel) * (1.0 - gentle / slant);
    const vec3 lifted = place + normal * raise;
    receiver.place = vec3(lifted.xy * focal + receiver.map.offset + (jitter - 0.5),
                          lifted.z - lighting.at[0].suns[index].top);
    receiver.slope = normal.xy * (texel * slant);
    receiver.depth = lighting.at[0].suns[index].depth;
    receiver.slack = (lift - raise) * slant;

    /* A ray that skims the surface, or dives under it, brings little light and would slip past
     * walls. It gives way to the one opposite. */
    const bool skims = spread * dot(disc, normal.xy) < 0.5 * normal.z;
    const vec2 drift = disc * ((skims ? -spread : spread) * focal);

    /* Look for blockers straight towards the sun, and at two places along the ray. The ray is
     * blocked if, on reaching the height of one, it finds something there. If what it finds is much
     * lower, that is the next to be tried: the map may have hidden it under the first. */
    const vec3 reaches = max(receiver.place.z, 0.0)
                         * vec3(0.15 * jitter.y * jitter.y, exp2(-0.3 - 3.0 * jitter.x), 1.0);
    bool blocked = !wanted || normal.z >= 0.0;
    float found = 0.0;
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        const float height = mapped && !blocked && found == 0.0
                                 ? blocker_height(receiver, drift * reaches[i])
                                 : found;
        found = height > 0.0 && !blocked ? blocker_height(receiver, drift * height) : 0.0;
        blocked = blocked || found > 0.5 * height;
    }
    return !blocked;
}

#endif
