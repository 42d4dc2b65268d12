/* Whether one ray reaches the sky. Its first short stretch is tested against the depths of a view,
 * which are exact but show only what is seen; the rest against the grids of one-bit voxels. */
#ifndef OCCLUSION_GLSL
#define OCCLUSION_GLSL

#include "light/lighting.h"
#include "slabs.glsl"
#include "surface.glsl"
#include "view/grid.glsl"
#include "view/marks.glsl"
#include "view/rays.glsl"

const float NEAR_CELLS = 2.0; /* the length of the first stretch */
const int NEAR_TAPS = 3;
const int GRID_STEPS = 72;
const float CELL_STEP = 0.85; /* less than the thinnest wall */
/* A ray must start this many cells, times a plane's slant, above the cells of its own surface. */
const float CLEARANCE = 1.05;

const uint NO_BLOCKER = 0xffffffffu;

/* The index of a pixel whose mark is in the way, or NO_BLOCKER. */
uint depths_blocker(View view, Surface surface, vec3 direction, float reach, float jitter)
{
    const vec3 start = axes_project(view.axes, surface.position - view.eye);
    const vec3 normal = axes_project(view.axes, surface.normal),
               way = axes_project(view.axes, direction);
    const vec2 size = vec2(ivec2(view.width, view.height));
    uint blocker = NO_BLOCKER;
    [[unroll]] for (int i = 0; i < NEAR_TAPS; i++)
    {
        const vec3 seen =
            view_project(view, start + way * (reach * (float(i) + jitter) / NEAR_TAPS));
        const vec2 pixel = clamp(floor(seen.xy + 0.5), vec2(0.0), size - 1.0);
        const uint index = uint(int(pixel.y)) * view.width + uint(int(pixel.x));
        const uint high = mark_high_at(view.target, index);
        const float depth = mark_depth(high) / view.depth_scale;
        const Ray ray = view_ray(view, pixel, eye_stray(view, uvec2(ivec2(pixel))));
        const vec3 apart = ray.origin + depth * ray.direction - start;
        const bool blocks = high != MASKED && depth < seen.z && seen.z - depth < reach
                            && dot(apart, normal) > surface.grain;
        blocker = blocks ? index : blocker;
    }
    return blocker;
}

bool grid_holds(Grid grid, vec3 point)
{
    const vec3 place = (point - grid.corner) / grid.cell;
    return all(greaterThanEqual(place, vec3(0.0))) && all(lessThan(place, grid.size));
}

/* A ray through a grid, in cells. */
struct Passage {
    Longs bricks;
    ivec3 last;
    vec3 start;
    vec3 direction;
    vec3 ahead; /* 1 along each axis where it rises, or else 0 */
    vec3 pace;  /* one over the direction */
};

/* Whether the cell at the distance `t` is set. Then it moves on, passing over the room around an
 * empty brick, or an empty eighth of another. */
bool step_blocked(Passage p, inout float t)
{
    const ivec3 cell = clamp(ivec3(p.start + t * p.direction), ivec3(0), p.last);
    const uvec2 brick = unpackUint2x32(p.bricks.at[grid_brick(cell, (p.last.xy >> 2) + 1)]);
    const uint bit = grid_bit(cell), half_brick = bit < 32u ? brick.x : brick.y;
    const bool empty = is_measured(brick);

    const int side = empty ? 4 : 2;
    const float beyond = empty ? float(4 * int(room_along(brick, 2u)) - 4) : 0.0;
    const vec3 exits =
        (vec3(cell & -side) + float(side) * p.ahead - p.start) * p.pace + beyond * abs(p.pace);
    const bool clear = empty || (half_brick >> (bit & 10u) & 0x330033u) == 0u;
    t = clear ? max(min(exits.x, min(exits.y, exits.z)), t) + 0.25 : t + CELL_STEP;
    return !empty && (half_brick >> (bit & 31u) & 1u) != 0u;
}

/* From the distance `near`. If the ray is not blocked, that becomes the distance that it got to. */
bool grid_blocks(Grid grid, vec3 origin, vec3 direction, inout float near, float far)
{
    const vec3 start = (origin - grid.corner) / grid.cell;
    const vec3 ahead = step(0.0, direction), pace = pace_of(direction, 1e-6);
    const vec2 span = box_span(start, pace, vec3(0.0), grid.size);
    const float end = min(span.y, far / grid.cell);
    Passage passage = Passage(grid.bricks, ivec3(grid.size) - 1, start, direction, ahead, pace);

    float t = max(span.x, near / grid.cell);
    bool blocked = false;
    /* Lavapipe 22.3 would run a `for` once more, and without the `if` would spoil `t`. */
    int steps = 0;
    do {
        if (t < end)
            blocked = step_blocked(passage, t);
    } while (t < end && !blocked && ++steps < GRID_STEPS);
    near = max(near, min(t, end) * grid.cell);
    return blocked;
}

/* A CPU chooses among copies, which it made outside all loops; a GPU has no room for them. */
struct Grids {
    Lightings lighting;
    Grid copies[CASCADE_LIMIT];
    uint count;
};

Grids grids_of(Lightings lighting)
{
    Grids grids;
    grids.lighting = lighting;
    grids.count = lighting.at[0].grid_count;
    UNROLL
    for (uint i = 0u; i < CASCADE_LIMIT; i++)
        grids.copies[i] = lighting.at[0].grids[i];
    return grids;
}

Grid grid_at(Grids grids, uint index)
{
    Grid grid = grids.copies[0];
    UNROLL
    for (uint i = 1u; i < CASCADE_LIMIT; i++)
        if (i == index)
            grid = grids.copies[i];
    if (!ON_CPU)
        grid = grids.lighting.at[0].grids[index];
    return grid;
}

/* The finest that holds a point, or else the last. */
uint grid_about(Grids grids, vec3 point)
{
    uint finest = CASCADE_LIMIT - 1u;
    UNROLL
    for (int i = int(CASCADE_LIMIT) - 2; i >= 0; i--)
        if (i + 1 >= grids.count || grid_holds(grids.copies[i], point))
            finest = i;
    return finest;
}

/* `normal` is that of the surface whose own cells the ray must clear, or zero. */
bool grids_block(Grids grids, uint first, vec3 origin, vec3 normal, vec3 direction, float near,
                 float far)
{
    const float slant = dot(abs(normal), vec3(CLEARANCE)), rise = dot(normal, direction);
    bool blocked = false;
    uint i = first;
    do {
        Grid grid = grid_at(grids, i);
        const vec3 lifted = origin + normal * max(slant * grid.cell - near * rise, 0.0);
        if (i + 1u == grids.count || grid_holds(grid, lifted + near * direction))
            blocked = grid_blocks(grid, lifted, direction, near, far);
    } while (++i < grids.count && !blocked);
    return blocked;
}

/* Whether the grids hold nothing between a surface and a point; they never do unless it is
 * `wanted`. */
bool point_reaches(Lightings lighting, Surface surface, vec3 point, float jitter, bool wanted)
{
    Grids grids = grids_of(lighting);
    const uint finest = grid_about(grids, surface.position);
    const float cell = grid_at(grids, finest).cell,
                away = max(distance(point, surface.position), 1e-15);
    bool blocked = false;
    if (HAS(LIGHT_SPILL_GRIDS) && wanted)
        blocked = grids_block(grids, finest, surface.position, surface.normal,
                              (point - surface.position) / away, (1.0 + jitter) * cell,
                              away - NEAR_CELLS * cell);
    return !blocked;
}

/* 1 if the ray gets away, or else 0. One that meets the ground goes on as if mirrored there, so
 * that the ground is dark under things. `view` shows the surface, or has no width. A ray that is
 * not `wanted` gets away at once. */
float sky_reaches(Lightings lighting, View view, Surface surface, vec3 direction, float jitter,
                  bool wanted)
{
    Grids grids = grids_of(lighting);
    const float ground = lighting.at[0].ground;
    const uint legs = lighting.at[0].has_ground + 1u;
    const bool asked = HAS(LIGHT_GRIDS) && wanted;

    const uint finest = grid_about(grids, surface.position);
    const float reach = max(NEAR_CELLS * grid_at(grids, finest).cell, 2.0 * surface.grain);
    bool blocked = asked && !HAS(LIGHT_MEDIUM) && view.width > 0u
                   && depths_blocker(view, surface, direction, reach, jitter) != NO_BLOCKER;

    /* The ground has no cells, and lifting its rays would darken it under things. */
    const bool grounded =
        legs > 1u && surface.normal.y > 0.9999 && surface.position.y - ground < surface.grain;
    vec3 origin = surface.position + surface.normal * (0.2 * surface.grain),
         normal = grounded ? vec3(0.0) : surface.normal;
    float near = HAS(LIGHT_MEDIUM) ? 0.0 : reach * (0.8 + 0.4 * jitter);
    for (uint leg = 0u; leg < legs && asked && !blocked; leg++) {
        const bool falls = direction.y < 0.0 && origin.y > ground && legs > 1u;
        const float far = falls ? (ground - origin.y) / direction.y : 1e30;
        blocked = grids_block(grids, finest, origin, normal, direction, near, far);
        if (!falls)
            break;
        origin += far * direction;
        normal = vec3(0.0, 1.0, 0.0);
        direction.y = -direction.y;
        near = 0.0;
    }
    return blocked ? 0.0 : 1.0;
}

#endif
