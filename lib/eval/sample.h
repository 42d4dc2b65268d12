/* A distance field at one point, and the ways of making one field from others. Shared by C and
 * GLSL. No field changes by more than a voxel a voxel, which is what pruning relies on. */
#ifndef IMPASTO_SAMPLE_H
#define IMPASTO_SAMPLE_H

#include "eval/lanes.h"

#define FAR 1e15f

/* A curve of a smaller radius than this, in voxels, is as good as an edge. */
#define TIGHT_RADIUS 1.25f

STRUCT(Sample)
{
    real distance;
    real3 gradient;
    /* Below zero if the voxel about the point may hold a crease, a tight curve or both sides of a
     * thin part; above it, the field is nearly linear there. */
    real margin;
};

LANED Sample sample_of(real distance, real3 gradient, real margin)
{
    Sample s;
    s.distance = distance;
    s.gradient = gradient;
    s.margin = margin;
    return s;
}

LANED Sample empty_space(void)
{
    return sample_of(spread(FAR), real3(0.0f, 0.0f, 0.0f), spread(FAR));
}

LANED Sample inverted(Sample s)
{
    return sample_of(-s.distance, times(s.gradient, -1.0f), s.margin);
}

/* The distance from a point, given the offset from it. */
LANED Sample radial(real3 offset)
{
    const real distance = norm(offset);
    return sample_of(distance, times(offset, 1.0f / distance), distance - TIGHT_RADIUS);
}

/* What lies within `reach` of a surface, on either side. */
LANED Sample slab(Sample s, float reach)
{
    const real across = magnitude(s.distance);
    return sample_of(across - reach, times(s.gradient, sign_of(s.distance)),
                     lesser(s.margin, 2.0f * across - 1.1f));
}

LANED Sample plane(real3 p, vec3 normal, float offset)
{
    return sample_of(inner(p, spread3(normal)) - offset, spread3(normal), spread(FAR));
}

/* The margin that two fields hand on, where the first leads by `lead` and within `width` both
 * count. One that is a voxel further out of the running does not matter. */
LANED real margin_of_pair(Sample first, Sample second, real lead, float width)
{
    return lesser(greater(first.margin, -lead - (width + 1.0f)),
                  greater(second.margin, lead - (width + 1.0f)));
}

/* The margin to the crease where two fields are equal. Those that nearly agree make none. */
LANED real margin_to_crease(Sample a, Sample b, real lead)
{
    return magnitude(lead) + 0.1f - 0.6f * norm(minus(a.gradient, b.gradient));
}

LANED Sample hard_union(Sample a, Sample b)
{
    const real lead = b.distance - a.distance;
    return sample_of(lesser(a.distance, b.distance),
                     pick3(below(lead, 0.0f), b.gradient, a.gradient),
                     lesser(margin_of_pair(a, b, lead, 0.0f), margin_to_crease(a, b, lead)));
}

/* The quadratic smooth minimum, over a width above zero. */
LANED Sample soft_union(Sample a, Sample b, float width)
{
    const real lead = b.distance - a.distance;
    const real overlap = greater(width - magnitude(lead), 0.0f);
    const real share = overlap * (0.5f / width); /* of the farther one */
    const flag takes_b = below(lead, 0.0f);
    const real3 nearer = pick3(takes_b, b.gradient, a.gradient);
    const real3 gradient =
        stepped(nearer, minus(pick3(takes_b, a.gradient, b.gradient), nearer), share);
    const real fillet = margin_to_crease(a, b, lead) + width * inner(gradient, gradient);
    return sample_of(lesser(a.distance, b.distance) - 0.5f * overlap * share, gradient,
                     lesser(margin_of_pair(a, b, lead, width), fillet));
}

LANED Sample hard_intersection(Sample a, Sample b)
{
    return inverted(hard_union(inverted(a), inverted(b)));
}

/* The exact distance to where two fields are both below zero, if their gradients are square. */
LANED Sample corner(Sample a, Sample b)
{
    const real lead = a.distance - b.distance;
    const real out_a = greater(a.distance, 0.0f);
    const real out_b = greater(b.distance, 0.0f);
    const real outside = root(out_a * out_a + out_b * out_b + LEAST_SQUARE);
    const flag past_edge = below(0.0f, lesser(a.distance, b.distance));
    const real3 from_edge =
        times(stepped(times(a.gradient, out_a), b.gradient, out_b), 1.0f / outside);
    return sample_of(
        pick(past_edge, outside, greater(a.distance, b.distance)),
        pick3(past_edge, from_edge, pick3(below(lead, 0.0f), b.gradient, a.gradient)),
        lesser(margin_of_pair(a, b, lead, 0.0f), greater(magnitude(lead), outside) - 1.0f));
}

#endif
