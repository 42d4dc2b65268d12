/* Views, and the instances that are drawn into them. Shared by C and GLSL.
 *
 * Cameras, mirrors, portals, shadow maps and voxel grids are all views. World space here is floats
 * about the centre of the scene. A view's own space has x to the right, y down and z, the depth,
 * ahead. */
#ifndef IMPASTO_VIEW_H
#define IMPASTO_VIEW_H

#include "march/layout.h"
#include "splat/layout.h"

#ifdef VULKAN
BUFFER_ALIGNED(Clusters, Cluster, 16);
#endif

STRUCT(Transform)
{
    Axes axes;
    vec3 at;
};

SHARED vec3 transform_apply(Transform t, vec3 p)
{
    return add3(axes_apply(t.axes, p), t.at);
}

/* A tree begins with levels of one cluster each. Whether such a one is followed by another. */
SHARED bool cluster_is_trunk(Cluster cluster, uint index)
{
    return cluster_child_count(cluster) == 1u && cluster.first_child == index + 1u;
}

#define INSTANCE_UNLIT 1u
/* In the top byte of the flags: under strokes, splats may be this many 64ths further apart. */
#define INSTANCE_COARSE_SHIFT 24u
#define INSTANCE_BRICKS 2u /* its clusters are only a proxy */
/* These have guises; see guise.h. */
#define INSTANCE_CRYSTAL 4u
#define INSTANCE_CLOAK 16u
#define INSTANCE_DISSOLVE 32u
#define INSTANCE_SWEPT 0x100u /* crystal, some of whose cells may be missing */
/* A membrane or an amber has one of these three, by its rank. */
#define INSTANCE_SKINS 0xc8u

SHARED uint skin_flag(uint rank)
{
    return rank > 1u ? 16u << rank : 8u * rank;
}

STRUCT(Instance)
{
    ADDRESS(Clusters) clusters;
    ADDRESS(Words) words;
    Transform to_world;
    Axes to_model; /* the inverse of to_world.axes */
    float voxel;   /* in the model; zero if it has nothing to draw */
    float stretch; /* the most that to_world lengthens anything */
    vec3 tint;
    float opacity;
    uint flags;

    ADDRESS(PyramidHeads) pyramid; /* zero unless it has bricks to draw */
    float fuzz;                    /* how far fog reaches to each side of them, in the model */

    uint guise; /* how far its Guise, or else the first, lies from the first instance */
};
ASSERT_SIZE(Instance, 144);

/* The serial of a view that is kept for many samples, such as a shadow map. */
#define KEPT_SERIAL 0u

STRUCT(View)
{
    ADDRESS(Longs) target; /* a mark for each pixel, in rows from the top; or a grid's bricks */
    Axes axes;             /* of unit length */
    vec3 eye;
    float parallel; /* 1 for a parallel projection, 0 for perspective */
    float focal;    /* pixels that one unit spans; in perspective, at a depth of one */
    vec2 centre;    /* where the axis meets the picture; pixels are centred on whole numbers */
    uint width;
    uint height;
    float far;         /* nothing deeper is drawn */
    float depth_scale; /* brings every depth below 2 */

    float detail;  /* splats are at most this many pixels apart, where a model has them so fine */
    float facing;  /* 1 to leave out what faces away, or 0 */
    float blend;   /* how freely overlapping discs take turns at a pixel; see draw.glsl */
    float blur;    /* each pixel's eye strays up to this far along x and y, times `focal` */
    float defocus; /* one over the depth that stays sharp meanwhile */
    float bokeh;   /* the radius of the whole lens, times `focal` */
    uint serial;   /* the sample's place in the sequence of all samples */
    float part; /* the share of a picture's pixels that it has, by which its fog and light are sized
                 */

    ADDRESS(Floats) starts; /* for each pixel, the least depth that is drawn; or zero */
    vec3 clip;              /* in its own space, p is drawn only if dot(clip, p) >= clip_offset */
    float clip_offset;
};
ASSERT_SIZE(View, 144);

/* Stands for the depth of a ray that never reaches what is drawn. */
#define NEVER 1e30f

/* The depth at which a ray, in the view's own space, passes its clip plane. */
SHARED float clip_start(View view, vec3 origin, vec3 direction)
{
    const float short_by = view.clip_offset - dot(view.clip, origin),
                rise = dot(view.clip, direction);
    return short_by <= 0.0f ? 0.0f : rise > short_by / NEVER ? short_by / rise : NEVER;
}

#ifdef VULKAN
BUFFER_ALIGNED(Instances, Instance, 16);
BUFFER_ALIGNED(Views, View, 16);
#endif

#endif
