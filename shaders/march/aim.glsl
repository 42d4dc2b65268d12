/* Which surface a pixel's ray looks for.
 *
 * In a fog whose density follows the distance field, the chance that a ray has stopped depends only
 * on the least distance that it has met. So the ray draws that distance first, and then looks for a
 * hard surface that far out: the true one, swollen or shrunk. */
#ifndef AIM_GLSL
#define AIM_GLSL

#include "probe.glsl"
#include "view/sheer.glsl"

/* Cells are at most this many pixels wide, times the view's detail. */
const float CELL_PIXELS = 0.7;

/* A ray's cells are at least this share of its offset, so that the band reaches it, and this share
 * of the fuzz's reach, so that fog blurs what it covers. */
const float CELL_FOR_OFFSET = 1.34, CELL_FOR_REACH = 0.25;

struct Aim {
    float offset; /* in voxels, outwards */
    int least;    /* level */
};

Aim aim_of(View view, Solid solid, uint instance, uvec2 pixel)
{
    if (!HAS(MARCH_FUZZ))
        return Aim(0.0, 0);
    /* Offsets have a tent's spread, so that outlines fade smoothly at both ends. */
    const float u = instance_draw(~instance, pixel, view.serial);
    const float offset = solid.reach * (u < 0.5 ? sqrt(2.0 * u) - 1.0 : 1.0 - sqrt(2.0 - 2.0 * u));
    const float cell =
        max(CELL_FOR_OFFSET * abs(offset), CELL_FOR_REACH * solid.reach / max(view.detail, 1.0));
    return Aim(offset, level_within(2.0 * cell));
}

/* Voxels that a pixel spans. */
float footprint(View view, Solid solid, float depth)
{
    return divisor(view, depth) * (solid.fine / view.focal);
}

int level_for(View view, Solid solid, Aim aim, float depth)
{
    const int level = level_within(footprint(view, solid, depth) * (CELL_PIXELS * view.detail));
    return min(max(level, aim.least), solid.top);
}

#endif
