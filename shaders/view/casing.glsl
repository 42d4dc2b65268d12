/* An instance's casing, from a view. */
#ifndef CASING_GLSL
#define CASING_GLSL

#include "disc.glsl"
#include "splat/casing.h"

/* Of the distance from the eye: what rounding may take, and would leave as cracks between tiles. */
const float CASING_ROUNDING = 2e-7;

/* In radii: how far under a face a flush disc may lie, its half thickness, and how far it may pass
 * the face's edge. */
const float FLUSH_GAP = 0.15, FLUSH_THICKNESS = 0.01, FLUSH_OVERLAP = 0.004;

struct Clip {
    Casing casing;
    vec3 eye;   /* along the casing's axes, about its centre */
    Axes axes;  /* the view's, likewise */
    bool cuts;  /* the cluster is coarse enough to be clipped */
    bool faced; /* and its discs cover a tile's faces */
};

Clip clip_of(Cluster root, Source source, Sight sight)
{
    Casing casing = casing_of(root);
    const int level = int(cluster_level(source.cluster));
    const vec3 eye = axes_project(casing.axes, sight.eye - casing.centre);
    const float most = level > 0 ? ldexp(CASED_CELLS * source.voxel, level) : -1.0;
    const bool faced =
        cluster_has(root, CLUSTER_TILE) && source.flatness > 0.0 && length(casing.halves) <= most;
    casing.halves += CASING_ROUNDING * length(eye);
    return Clip(casing, eye,
                Axes(axes_project(casing.axes, sight.axes.x),
                     axes_project(casing.axes, sight.axes.y),
                     axes_project(casing.axes, sight.axes.z)),
                casing_girth(root.step) <= most, HAS(DRAW_CASED) && faced);
}

/* A disc that lies on a tile's face is flat, and ends where the face does. So it neither stands out
 * of a floor, nor shows from between two tiles. */
Disc clip_disc(Clip clip, Disc disc)
{
    const vec3 across = abs(axes_project(clip.casing.axes, disc.normal));
    const float gap =
        dot(across, clip.casing.halves) - abs(dot(disc.normal, disc.centre - clip.casing.centre));
    disc.flush = clip.faced && gap < FLUSH_GAP * disc.radius;
    disc.flatness = disc.flush ? flatness_of(FLUSH_THICKNESS) : disc.flatness;
    disc.sink = disc.flush ? 0.0 : disc.sink;
    disc.bounds = disc.flush
                      ? clip.casing.halves + (FLUSH_GAP * across + FLUSH_OVERLAP) * disc.radius
                      : disc.bounds;
    return disc;
}

/* Whether a disc shows to a ray of the view's own space, which meets it at that depth. */
bool clip_passes(Clip clip, Disc disc, Ray own, float depth)
{
    const vec3 direction = axes_apply(clip.axes, own.direction);
    const vec3 point = clip.eye + axes_apply(clip.axes, own.origin) + depth * direction;
    const bool meets = casing_meets(clip.casing.halves, direction, cross(point, direction));
    const bool within = all(lessThanEqual(abs(point), disc.bounds));
    return !HAS(DRAW_CASED) || !clip.cuts || (meets && within);
}

#endif
