/* From a leaf to its brick: the distance at each sample, and the crossing on each edge whose ends
 * differ in sign. Shared by C and GLSL. */
#ifndef IMPASTO_BAND_H
#define IMPASTO_BAND_H

#include "brick/brick.h"
#include "eval/surface.h"

/* A leaf's own samples, and then those past its +X, +Y and +Z faces, in the order of `beyond`. */
#define BAND_SAMPLES (BRICK_SAMPLES + 48u)

#define THIN_PROBE 1.75f /* how far from a sample the far side of a thin part is sought */
#define OPPOSITE 0.95f   /* the cosine of the bluntest wedge that counts as one */
#define THICKENED                                                                            \
    (-0.3125f)           /* the distance of a sample that is inside to stand for a thin part \
                          */
#define LEADS_AWAY 0.25f /* the least slope of the field along such an edge */
#define CROSSING_STEPS 8u
#define SMOOTH_MISS 0.03f /* so near a smooth surface, one more step needs no check */

/* A sample's steps from its leaf's first, along X, Y or Z. */
SHARED uint band_step(uint index, uint axis)
{
    const uint face = index / 16u - 4u;
    if (index < BRICK_SAMPLES)
        return bits_of(index, 2u * axis, 2u);
    return axis == face ? 4u : bits_of(index, 2u * (axis > face ? axis - 1u : axis), 2u);
}

/* The sample at the far end of one of the leaf's own samples' edges. */
SHARED uint band_next(uint index, uint axis)
{
    const uint stride = brick_stride(axis);
    if (bits_of(index, 2u * axis, 2u) < 3u)
        return index + stride;
    return BRICK_SAMPLES + 16u * axis + (index & (stride - 1u)) + (index >> 2 & ~(stride - 1u));
}

LANED flag is_in_band(real distance)
{
    return both(below(distance, BRICK_BAND_OUTSIDE), below(-BRICK_BAND_INSIDE, distance));
}

/* Such a sample needs settled_distance(), if its margin is below zero too. */
LANED flag is_near(List list, real distance)
{
    return both(below(-list.grain, distance), below(distance, HALF_DIAGONAL));
}

/* A part that slips between the samples would be lost, so a sample counts as inside if the middle
 * of such a part passes through its voxel. The field also touches zero where a cut is flush with a
 * face and where two solids meet, so a sample that rounding would decide goes by what is above it.
 */
LANED real settled_distance(List list, real3 p, Sample s)
{
    const Foot foot = foot_of(p, s);
    const real3 n = foot.normal;
    const real reach = 0.5f * (magnitude(n.x) + magnitude(n.y) + magnitude(n.z)); /* of a voxel */
    const Sample past = field_at(list, stepped(p, n, spread(-THIN_PROBE)));
    const real middle = 0.5f * (foot.height + THIN_PROBE - past.distance);
    const flag is_sheet = below(inner(past.gradient, n), -OPPOSITE * norm(past.gradient));
    const flag may_be_thin = both(is_sheet, both(below(list.grain, middle), below(middle, reach)));
    const flag touches = below(s.distance, list.grain);
    if (!any_lane(either(may_be_thin, touches)))
        return s.distance;

    const real height = pick(may_be_thin, -middle, 4.0f * list.grain);
    const flag is_solid = below(field_at(list, stepped(p, n, height)).distance, -list.grain);
    return pick(both(is_solid, may_be_thin), THICKENED,
                pick(both(is_solid, touches), -list.grain, magnitude(s.distance)));
}

STRUCT(Crossing)
{
    real along;
    Matter matter;
};

/* Newton's method, kept within a bracket, on the edge from `start` by the unit step `way`. The ends
 * have the distances `here` and `there`, of opposite signs. An edge from a thickened sample may
 * miss the part, and then its crossing comes to rest where the edge begins to lead away from it. */
LANED Crossing crossing_on(List list, real3 start, real3 way, real here, real there)
{
    const flag leaves = below(here, 0.0f);
    const flag is_thickened = below(magnitude(lesser(here, there) - THICKENED), 1e-9f);
    const real3 from = pick3(leaves, start, plus(start, way));
    const real3 outwards = times(way, -sign_of(here));

    real low = pick(is_thickened, 0.125f, 0.0f), high = pick(is_thickened, 0.875f, 1.0f);
    real t = pick(is_thickened, 0.625f, -lesser(here, there) / magnitude(here - there));
    real best = t;
    Crossing c;
    for (uint i = 0u; i < CROSSING_STEPS; i++) {
        c.matter = matter_at(list, stepped(from, outwards, t), true);
        const Sample s = c.matter.field;
        const real slope = inner(s.gradient, outwards);
        const flag is_inside =
            either(below(s.distance, 0.0f), both(is_thickened, below(slope, LEADS_AWAY)));
        low = pick(is_inside, t, low);
        high = pick(is_inside, high, t);
        const real guess = t - s.distance / greater(slope, 1e-6f);
        const flag is_between =
            both(below(low - list.grain, guess), below(guess, high + list.grain));
        const real miss = pick(below(0.0f, s.margin), SMOOTH_MISS, list.grain);
        const flag has_landed = both(is_between, below(magnitude(s.distance), miss));
        const flag goes_on = unless(below(SMOOTH_MISS, high - low), has_landed);
        best = pick(is_between, guess, t);
        if (!any_lane(goes_on))
            break;
        t = pick(goes_on, pick(is_between, guess, 0.5f * (low + high)), t);
    }
    c.along = pick(leaves, best, 1.0f - best);
    c.matter.field.gradient = stepped(c.matter.field.gradient, outwards, spread(1e-9f));
    return c;
}

#endif
