/* Marching through a pyramid: a beam, to find how far all its rays may go unhindered; and a ray, to
 * find the surface. */
#ifndef TRACE_GLSL
#define TRACE_GLSL

#include "aim.glsl"
#include "slabs.glsl"

const int BEAM_STEPS = 256, RAY_STEPS = 1800;

/* A beam's radius is at most this many of its cells. */
const float BEAM_CELLS = 1.25;

/* The middle of a cell is this far from its corners, and so a part between them can hide. */
const float HALF_DIAGONAL = 0.87;

/* Cells by which a distance may be too great: beside a sheet that was thickened to be kept, and
 * beside a part that the level has lost. */
const float DOUBT = 0.5, THIN_DOUBT = 1.2;

const float NUDGE = 0.004; /* cells, to get past a face */

/* Part of a ray. Its lengths are in voxels, from `start`. */
struct Course {
    vec3 start;
    vec3 way;    /* of unit length */
    vec3 pace;   /* one over that */
    float depth; /* of the start */
    float speed; /* voxels for each unit of depth */
    float end;   /* below zero if it is empty */
};

/* The part between two depths that is within `margin` of the solid's box. */
Course course_of(Solid solid, Ray ray, vec2 depths, float margin)
{
    const float speed = length(ray.direction);
    const vec3 way = ray.direction / speed;
    const vec3 pace = pace_of(way, 1e-9);
    const vec2 span =
        box_span(ray.origin, pace, vec3(solid.low) - margin, vec3(solid.high) + margin);
    const float first = max(span.x, depths.x * speed), last = min(span.y, depths.y * speed);
    return Course(ray.origin + first * way, way, pace, first / speed, speed, last - first);
}

float depth_at(Course course, float travelled)
{
    return course.depth + travelled / course.speed;
}

/* Cells to the end of the aligned cube of `side` cells that the probe is in. */
float exit_of(Course course, Probe probe, int side)
{
    const vec3 within = vec3(probe.cell & (side - 1)) + probe.within;
    const vec3 exits = (step(0.0, course.pace) * float(side) - within) * course.pace;
    return min(exits.x, min(exits.y, exits.z));
}

int gap_side(Probe probe)
{
    return probe_has(probe, 0u) ? BRICK_SIZE : BRICK_SIZE << (probe.entry >> ENTRY_SHIFT & 7u);
}

/* Moves on by some voxels, and by enough that rounding cannot hold it back. */
float advanced(float travelled, float step)
{
    return travelled * (1.0 + 2e-7) + step;
}

/* The depth up to which no surface is within the beam, whose radius is `radius` voxels at the start
 * and grows by at most `growth` for each one along. Below zero if it meets none. */
float trace_beam(Solid solid, Course course, float radius, float growth)
{
    float travelled = 0.0;
    bool stopped = false;
    for (int i = 0; i < BEAM_STEPS && travelled <= course.end && !stopped; i++) {
        const float wide = radius + growth * travelled;
        const int level = max(level_within(wide * (2.0 / BEAM_CELLS)), 1);
        const Probe probe =
            probe_at(solid, min(level, solid.top), course.start + travelled * course.way);
        const float size = cell_size(level), own = wide / size, distance = probe_distance(probe);

        /* Interpolation adds at most the half diagonal's square to that of a distance. */
        const float sure = sqrt(max(distance * abs(distance) - HALF_DIAGONAL * HALF_DIAGONAL, 0.0));
        const bool near = probe_has(probe, 0u);
        const float room = (near ? 0.92 * sure : COARSE_CLEARANCE) - own;
        const float free = near ? 0.0 : exit_of(course, probe, gap_side(probe));
        stopped = level > solid.top || room < 0.2 || (!near && (probe.entry & ENTRY_INSIDE) != 0u);
        if (!stopped)
            travelled = advanced(
                travelled, size * min((free + room) / (1.0 + growth), room / max(growth, 1e-9)));
    }
    return travelled <= course.end ? depth_at(course, travelled) : -1.0;
}

float cubic_at(vec4 cubic, float x)
{
    return cubic.x + x * (cubic.y + x * (cubic.z + x * cubic.w));
}

/* Where a cubic falls through zero, between two places on either side of that. */
float cubic_root(vec4 cubic, vec2 ends)
{
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        const float middle = 0.5 * (ends.x + ends.y);
        ends = cubic_at(cubic, middle) < 0.0 ? vec2(ends.x, middle) : vec2(middle, ends.y);
    }
    const float above = cubic_at(cubic, ends.x), below = cubic_at(cubic, ends.y);
    return mix(ends.x, ends.y, clamp(above / max(above - below, 1e-12), 0.0, 1.0));
}

/* A ray on its way. Only one that has been outside the solid can meet it. */
struct Walk {
    float travelled;
    bool outside;
    int steps;
    bool behind; /* it has come in where the solid is cut, and takes it to be inside out */
};

/* Walks on until it enters the solid, and returns whether it did. A cell near the surface is
 * searched from end to end, so that no sheet is too thin to stop a ray. Where a level has lost a
 * thin part, the ray goes down to one that has it. */
bool trace_ray(inout Walk walk, View view, Solid solid, Aim aim, Course course)
{
    vec4 cubic = vec4(0.0);
    vec2 ends = vec2(0.0);
    float size = 1.0;
    int dive = 0;
    bool met = false;
    for (; walk.steps < RAY_STEPS && walk.travelled <= course.end && !met; walk.steps++) {
        const int level =
            max(level_for(view, solid, aim, depth_at(course, walk.travelled)) - dive, aim.least);
        const Probe probe =
            probe_at(solid, min(level, solid.top), course.start + walk.travelled * course.way);
        size = cell_size(min(level, solid.top));
        const float offset = aim.offset / size;
        const bool near = probe_has(probe, 0u),
                   in_gap = !near && (probe.entry & ENTRY_INSIDE) == 0u;
        cubic = near ? probe_along(probe, course.way) : vec4(in_gap ? 4.0 : -4.0, 0.0, 0.0, 0.0);
        cubic.x -= offset;
        cubic = HAS(DRAW_CLOAK | DRAW_DISSOLVE) && walk.behind ? -cubic : cubic;

        const bool hides = level > aim.least && probe_has(probe, ENTRY_THIN);
        const bool plain = offset == 0.0 && !hides && (probe.entry & ENTRY_CROSSED) == 0u;
        const float exit = exit_of(course, probe, 1), third = exit / 3.0;
        const vec4 seen = vec4(cubic.x, cubic_at(cubic, third), cubic_at(cubic, 2.0 * third),
                               cubic_at(cubic, exit));
        const bool dives = hides && min(abs(seen.x), abs(seen.w)) < THIN_DOUBT;
        const bvec4 in_solid = lessThan(seen, vec4(0.0));
        const float last = walk.outside && in_solid.x  ? 0.0
                           : !in_solid.x && in_solid.y ? 1.0
                           : !in_solid.y && in_solid.z ? 2.0
                           : !in_solid.z && in_solid.w ? 3.0
                                                       : -1.0;
        ends = third * vec2(max(last - 1.0, 0.0), last);
        met = !dives && last >= 0.0;

        const float free = exit_of(course, probe, gap_side(probe));
        const float sure = exit + max(abs(seen.w) - (hides ? THIN_DOUBT : DOUBT), 0.0);
        const float step = near ? max(sure, plain ? free : 0.0)
                                : free + (in_gap ? max(FINEST_CLEARANCE - offset, 0.0) : 0.0);
        dive = dives ? dive + 1 : near ? dive : max(dive - 1, 0);
        if (!dives && !met) {
            walk.travelled = advanced(walk.travelled, size * (step + NUDGE));
            walk.outside = !in_solid.w;
        }
    }
    walk.travelled += met ? size * cubic_root(cubic, ends) : 0.0;
    return met;
}

#endif
