#include "light/cascade.h"

/* Each slice of the camera's depths ends about this many times as far off as it starts. */
static const float SLICE_RATIO = 3;
/* A cascade must be this much finer than the next to be worth its cost. */
static const float WORTHWHILE = 1.6f;
/* Cells come in this many sizes to a doubling, so that they hold still as the camera moves. */
static const float SIZES_PER_STOP = 3;
/* In a film, boxes move by this share of their size at a time, so that what never changes is drawn
 * in them once for many frames. */
static const float STEP = 0.1f;
/* Cells beyond the box, for look-ups that stray. */
static const float MARGIN = 4;

/* The box, along the request's axes, about the lit things up to a depth. */
static Box slice_box(const CascadeRequest *request, const View *camera, Box lit, float far)
{
    Box pyramid = view_window(camera);
    pyramid.min.z = minf(view_nearest(camera), far);
    pyramid.max.z = far;
    Box in_world = BOX_EMPTY, along_axes = BOX_EMPTY;
    for (int i = 0; i < BOX_CORNERS; i++) {
        const vec3 own = box_corner(pyramid, i);
        const vec3 corner =
            add3(camera->eye, axes_apply(camera->axes, vec3(own.x * own.z, own.y * own.z, own.z)));
        in_world = box_with(in_world, corner);
        along_axes = box_with(along_axes, axes_project(request->axes, corner));
    }
    in_world = box_overlap(in_world, lit);
    return box_is_empty(in_world)
               ? in_world
               : box_overlap(along_axes, box_seen_along(in_world, request->axes));
}

static float cells_across(float high, float corner, float cell)
{
    return 4 * ceilf(((high - corner) / cell + MARGIN) / 4);
}

static vec3 floor_to(vec3 v, float step)
{
    return scale3(vec3(floorf(v.x / step), floorf(v.y / step), floorf(v.z / step)), step);
}

/* `all` is the world's box. */
static Cascade divide(Box box, Box all, const CascadeRequest *request, const World *world)
{
    if (request->flat)
        box.min.z = box.max.z = all.min.z = all.max.z = 0;
    /* Far from the centre, floats could not tell smaller cells apart. */
    const float finest = maxf(request->finest_cell * world->all.finest,
                              FLT_EPSILON * length(max3(box.max, scale3(box.min, -1))));
    const float least = maxf(box_longest(box) / request->cells, finest);
    const float cell = exp2f(ceilf(log2f(least) * SIZES_PER_STOP) / SIZES_PER_STOP);
    if (!world->held && world->constant.count > 0) {
        const float step = cell * request->cells * STEP;
        box = box_overlap(all, (Box){floor_to(box.min, step), floor_to(box.max, -step)});
    }
    const vec3 low = scale3(box.min, 1 / cell);
    const vec3 corner =
        scale3(vec3(floorf(low.x) - MARGIN, floorf(low.y) - MARGIN, floorf(low.z) - MARGIN), cell);
    return (Cascade){corner,
                     {cells_across(box.max.x, corner.x, cell),
                      cells_across(box.max.y, corner.y, cell),
                      cells_across(box.max.z, corner.z, cell)},
                     cell};
}

uint cascades_fit(Cascade *out, const CascadeRequest *request, const View *camera,
                  const World *world, Box lit)
{
    const Box all = box_seen_along(world->all.box, request->axes),
              depths = box_seen_along(lit, camera->axes);
    const float eye_depth = dot(camera->eye, camera->axes.z), far = depths.max.z - eye_depth;
    const uint most = CASCADE_LIMIT - request->whole;
    /* Nearer than this, a pixel is much smaller than a voxel. */
    const float near = maxf(maxf(depths.min.z - eye_depth, view_nearest(camera)),
                            0.05f * world->all.finest * camera->focal);
    const float slices =
        far > near ? clampf(roundf(logf(far / near) / logf(SLICE_RATIO)), 1, (float)most) : 1;

    /* From the coarsest, which the finer ones must improve on. Each reaches back to the eye, so
     * that it can stand in for those that are left out. */
    Cascade found[CASCADE_LIMIT];
    uint count = 0;
    if (request->whole)
        found[count++] = divide(all, all, request, world);
    for (int i = 0; i < (int)slices && far > 0; i++) {
        const float end = far * powf(minf(near / far, 1), (float)i / slices);
        Box box = slice_box(request, camera, lit, end);
        if (request->flat)
            box.min.z = box.max.z = all.min.z;
        box = box_overlap(box, all);
        if (box_is_empty(box))
            continue;
        const Cascade cascade = divide(box, all, request, world);
        if (count == 0 || cascade.cell * WORTHWHILE < found[count - 1].cell)
            found[count++] = cascade;
    }
    for (uint i = 0; i < count; i++)
        out[i] = found[count - 1 - i];
    return count;
}
