/* Where cells of a crystal are missing, the walls of the others close the solid. An invocation
 * follows one pixel's ray from cell to cell, and marks the first wall that lies within the model.
 */
#version 460
#include "prelude.glsl"

#include "bulk.glsl"
#include "disc.glsl"
#include "guise.glsl"
#include "marks.glsl"
#include "sheer.glsl"
#include "view/sightings.h"

layout(local_size_x = WALL_TILE * WALL_TILE) in;
ARGUMENTS(WallArguments, args);

const int WALL_STEPS = 400;
const float NUDGE = 1e-3; /* cells, to get past a wall */

/* In voxels. Walls reach a little out of the model, since a gap would show more. Nearer to it than
 * the second, a ray goes by cells. */
const float OVERHANG = 0.15, NEAR = 1.0;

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

vec2 span_in_box(Ray ray, vec3 last)
{
    const vec3 pace = (2.0 * step(0.0, ray.direction) - 1.0) / max(abs(ray.direction), 1e-12);
    const vec3 a = -ray.origin * pace, b = (last - ray.origin) * pace;
    const vec3 enter = min(a, b), leave = max(a, b);
    return vec2(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

/* How far the ray surely goes without meeting a wall; not above zero if one may be near. Walls
 * show only by the fronts, and inside the model. */
float clear_ahead(Druse druse, Course course, float travelled)
{
    const vec2 depths = depths_within(druse, along(course.cells, travelled));
    const float outside = bulk_at(druse.bulk, along(course.voxels, travelled)).w - NEAR;
    return max(max(depths.x, -depths.y) - 2.0 * CELL_REACH,
               outside / length(course.voxels.direction));
}

/* Past the end of the span if there is none. */
float first_wall(Druse druse, Course course, vec2 span)
{
    float travelled = span.x, met = NEVER;
    for (int i = 0; i < WALL_STEPS && travelled < span.y && met == NEVER; i++) {
        const float clear = clear_ahead(druse, course, travelled);
        const bool near = clear < 0.2;
        const vec3 point = along(course.cells, travelled);
        const Gem cell = gem_at(point, near);
        const float size = gem_size(gem_age(druse, cell));
        const Chord chord = chord_through(cell, size, point, course.cells.direction, near);
        const float entry = travelled + chord.ends.x;
        const bool inside = bulk_at(druse.bulk, along(course.voxels, entry)).w < OVERHANG;
        if (near && size > 0.0 && chord.ends.x < chord.ends.y && entry > span.x && inside)
            met = entry;
        travelled += near ? max(chord.exit, 0.0) + NUDGE * (1.0 + 1e-3 * travelled) : clear;
    }
    return met;
}

void main()
{
    View view = args.views.at[0];
    Instance instance = args.instances.at[args.instance];
    Druse druse = guise_of(args.instances, instance).druse;
    const uvec2 first = pixel_unpack(args.first), last = pixel_unpack(args.last);
    const uint across = (last.x - first.x) / WALL_TILE + 1u, lane = gl_LocalInvocationIndex;
    const uvec2 pixel = first + WALL_TILE * uvec2(group_index() % across, group_index() / across)
                        + uvec2(lane % WALL_TILE, lane / WALL_TILE);
    if (any(greaterThan(pixel, last)))
        return;

    const uint index = pixel.y * view.width + pixel.x;
    const Course course =
        course_of(druse, sight_ray(sight_of(view, instance), pixel_ray(view, pixel)));
    const vec2 box = span_in_box(course.voxels, druse.bulk.size - 1.0);
    const float hidden = mark_depth(mark_high_at(view.target, index)) / view.depth_scale;
    const vec2 span = vec2(max(box.x, view_start(view, pixel) * course.speed),
                           min(box.y, min(hidden, view.far) * course.speed));
    const float met = first_wall(druse, course, span);
    if (met < span.y && !sees_through(args.instance, pixel, view.serial, instance.opacity)) {
        const uint high = mark_high(met / course.speed * view.depth_scale, SLOT_WALLS << 8);
        atomicMin(view.target.at[index], mark_of(high, SLOT_WALLS << 8) | uint64_t(args.instance));
    }
}
