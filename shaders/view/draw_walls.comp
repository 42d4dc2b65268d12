/* Where cells of a crystal are missing, the walls of the others close the solid. An invocation
 * follows one pixel's ray from cell to cell, and marks the first wall that lies within the model.
 */
#version 460
#include "prelude.glsl"

#include "bulk.glsl"
#include "disc.glsl"
#include "guise.glsl"
#include "marks.glsl"
#include "paraboloid.glsl"
#include "sheer.glsl"
#include "slabs.glsl"
#include "view/sightings.h"

layout(local_size_x = WALL_TILE * WALL_TILE) in;
ARGUMENTS(WallArguments, args);

const int WALL_STEPS = 800;
/* In cells: to get past a wall; and the least step that is worth more than going by cells. */
const float NUDGE = 1e-3, LEAST_STRIDE = 0.2;

/* In voxels. Walls reach a little out of the model, since a gap would show more. Nearer to it than
 * the second, a ray goes by cells. */
const float OVERHANG = 0.15, NEAR = 1.5;

/* A ray in two spaces, with lengths in cells. */
struct Course {
    Ray cells;
    Ray voxels;
    float speed; /* cells for each unit of depth */
};

Course course_of(Druse druse, Ray ray)
{
    const vec3 way = axes_apply(druse.to_cells, ray.direction);
    const float speed = length(way);
    return Course(
        Ray(axes_apply(druse.to_cells, ray.origin), way / speed),
        Ray(bulk_place(druse.bulk, ray.origin), ray.direction / (speed * druse.bulk.voxel)), speed);
}

vec3 along(Ray ray, float travelled)
{
    return ray.origin + travelled * ray.direction;
}

/* A ray on its way. As with any solid, walls show only to one that has been outside. */
struct Walk {
    float travelled;
    bool outside;
    int steps;
};

/* Walks on to where walls may be: by the fronts, and in the model. */
void approach(inout Walk walk, Druse druse, Course course, float end)
{
    const float voxel = 1.0 / length(course.voxels.direction);
    float clear = NEVER;
    for (; clear >= LEAST_STRIDE && walk.travelled < end && walk.steps < WALL_STEPS; walk.steps++) {
        const vec2 depths = depths_within(druse, along(course.cells, walk.travelled));
        const float away = bulk_roughly(druse.bulk, along(course.voxels, walk.travelled));
        clear = max(max(depths.x, -depths.y) - CELL_REACH, (away - NEAR) * voxel);
        walk.outside = walk.outside || away > 0.0 || depths.y < -CELL_REACH;
        walk.travelled += max(clear, 0.0);
    }
}

/* Past the end of the span if there is none. */
float first_wall(Druse druse, Course course, vec2 span)
{
    Walk walk = Walk(span.x, false, 0);
    approach(walk, druse, course, span.y);
    float met = NEVER, known = -1.0; /* where the ray is in `gem` */
    Gem gem = gem_of(ivec3(0));
    while (walk.travelled < span.y && walk.steps++ < WALL_STEPS && met == NEVER) {
        const vec3 point = along(course.cells, walk.travelled);
        const Gem found = gem_at(point, walk.travelled != known);
        gem = walk.travelled != known ? found : gem;
        const float size = gem_size(gem_age(druse, gem));
        const Chord chord = chord_through(gem, size, point, course.cells.direction);
        const float entry = walk.travelled + chord.ends.x;
        walk.outside = walk.outside || size < 1.0;
        if (walk.outside && size > 0.0 && chord.ends.x < chord.ends.y && entry > span.x)
            met = bulk_at(druse.bulk, along(course.voxels, entry)).w < OVERHANG ? entry : NEVER;
        walk.travelled += chord.exit + NUDGE * (1.0 + 1e-3 * walk.travelled);
        known = walk.travelled;
        gem = chord.next;
        approach(walk, druse, course, span.y);
    }
    return met;
}

/* In the view's own space. */
Ray own_ray(View view, uvec2 pixel)
{
    return HAS(DRAW_PARABOLOIDS) ? Ray(
               vec3(0.0), normalize(paraboloid_direction((vec2(pixel) - view.centre) / view.focal)))
                                 : pixel_ray(view, pixel);
}

/* Those at which a wall would show. */
vec2 open_depths(View view, uvec2 pixel, uint index)
{
    if (HAS(DRAW_PARABOLOIDS))
        return vec2(view.blur / view.focal, 1.0 / max(Floats(view.target).at[2u * index], 1e-20));
    return vec2(view_start(view, pixel),
                min(mark_depth(mark_high_at(view.target, index)) / view.depth_scale, view.far));
}

void mark_wall(View view, uint index, float depth)
{
    const uint high = mark_high(depth * view.depth_scale, SLOT_WALLS << 8);
    if (HAS(DRAW_PARABOLOIDS))
        Floats(view.target).at[2u * index] = 1.0 / max(depth, 1e-20);
    else
        view.target.at[index] = mark_of(high, SLOT_WALLS << 8) | uint64_t(args.number);
}

void main()
{
    View view = args.views.at[0];
    Instance instance = args.instance.at[0];
    Guise guise = args.guise.at[0];
    const uvec2 first = pixel_unpack(args.first), last = pixel_unpack(args.last);
    const uint across = (last.x - first.x) / WALL_TILE + 1u, lane = gl_LocalInvocationIndex;
    const uvec2 pixel = first + WALL_TILE * uvec2(group_index() % across, group_index() / across)
                        + uvec2(lane % WALL_TILE, lane / WALL_TILE);
    if (any(greaterThan(pixel, last)))
        return;

    const uint index = pixel.y * view.width + pixel.x;
    const Ray ray = sight_ray(sight_of(view, instance), own_ray(view, pixel));
    const Course course = course_of(guise.druse, ray);
    const vec2 box = box_span(course.voxels.origin, pace_of(course.voxels.direction, 1e-12),
                              vec3(0.0), guise.druse.bulk.size - 1.0),
               open = open_depths(view, pixel, index) * course.speed;
    const vec2 span = vec2(max(box.x, open.x), min(box.y, open.y));
    const float met = first_wall(guise.druse, course, span), depth = met / course.speed;
    if (met < span.y && is_there(guise, instance.flags, along(ray, depth), false)
        && !sees_through(args.number, pixel, view.serial, instance.opacity))
        mark_wall(view, index, depth);
}
