/* Following a ray through a shell. */
#include "bake/tracing.h"
#include "base/random.h"
#include "reader.glsl"
#include "slabs.glsl"
#include "view/grid.glsl"

layout(local_size_x = BAKE_GROUP) in;

/* Of one ray; a slice of them must stay under lavapipe's 65,535 iterations. */
const int MOST_STEPS = 400;

/* Neighbouring facets do not quite meet. A ray that enters a cell this little behind one, in cells,
 * has slipped between them, and meets it there. */
const float FACET_DEPTH = 0.15;

const uint NO_FACET = 0xffffffffu;

struct Hit {
    uint facet;
    float distance; /* if there is no facet, how far the ray got */
    bool behind;    /* it met the facet's back, or ran out of steps */
    uint beacon;    /* as the facet holds it */
};

/* In cells. */
struct Course {
    vec3 start;
    vec3 direction;
    float end;
    uint seed;
};

Facet load_facet(ShellGrid shell, uint index)
{
    Reader r = reader_at(uint64_t(shell.facets), index, 16u);
    return Facet(read_uint(r), read_uint(r), read_uint(r), read_float(r));
}

Surfel load_surfel(ShellGrid shell, uint index)
{
    Reader r = reader_at(uint64_t(shell.surfels), index, Surfel_bytes);
    return Surfel(read_vec3(r), read_uint(r), read_uint(r), read_uint(r), read_uint(r),
                  read_uint(r));
}

bool cell_is_set(uvec2 brick, uint bit)
{
    return !is_measured(brick) && ((bit < 32u ? brick.x : brick.y) >> (bit & 31u) & 1u) != 0u;
}

/* The first facet of a cell that is set, and the one after its last. */
uvec2 cell_facets(ShellGrid shell, uint brick_index, uvec2 brick, uint bit)
{
    const uint below = (1u << (bit & 31u)) - 1u;
    const ivec2 before = bitCount(brick & (bit < 32u ? uvec2(below, 0u) : uvec2(~0u, below)));
    const uint word = shell.cells.at[shell.firsts.at[brick_index] + uint(before.x + before.y)];
    return (word >> CELL_COUNT_BITS) + uvec2(0u, bits_of(word, 0u, CELL_COUNT_BITS));
}

/* `start` is from the facet's cell, which the ray enters at `entry`. Of two sides of a sheet, the
 * one that faces the ray wins; and what is sheer has no back. */
void meet_facet(inout Hit hit, Facet facet, uint index, Course course, vec3 start, float entry)
{
    const vec3 normal = facet_normal(facet);
    const float height = dot(normal, start) - facet.offset, rise = dot(normal, course.direction);
    const bool behind = rise >= 0.0;
    float t = -height / (behind ? max(rise, 1e-9) : min(rise, -1e-9));
    t = !behind && entry > 0.0 && t < entry && height + entry * rise > -FACET_DEPTH ? entry : t;

    const vec3 point = start + t * course.direction;
    const uint chance = behind ? 200u : min(random_hash(course.seed + index) >> 24, 254u);
    const float distance = t + (behind ? 0.05 : 0.0);
    if (t > 0.0 && distance < hit.distance && chance < facet.plane >> 24
        && all(greaterThanEqual(point, facet_corner(facet.low)))
        && all(lessThanEqual(point, facet_corner(facet.high))))
        hit = Hit(index, distance, behind, facet.high >> 24);
}

/* Each round passes over empty space to the next cell that is set, and tries its facets. */
Hit follow(ShellGrid shell, Course course, float t)
{
    const vec3 ahead = step(0.0, course.direction), sense = 2.0 * ahead - 1.0;
    const vec3 pace = pace_of(course.direction, 1e-6), nudged = course.start + 1e-3 * sense;
    const ivec3 last = ivec3(shell.size) - 1;
    Hit hit = Hit(NO_FACET, course.end, false, 0u);
    int steps = 0;
    while (t < course.end && hit.facet == NO_FACET && steps < MOST_STEPS) {
        ivec3 cell;
        uint brick_index;
        uvec2 brick;
        float entry;
        bool set = false;
        for (; t < course.end && !set && steps < MOST_STEPS; steps++) {
            cell = clamp(ivec3(nudged + t * course.direction), ivec3(0), last);
            brick_index = grid_brick(cell, (last.xy >> 2) + 1);
            brick = unpackUint2x32(shell.bricks.at[brick_index]);
            const uint bit = grid_bit(cell), half_brick = bit < 32u ? brick.x : brick.y;
            const bool empty = is_measured(brick);
            const int side = empty ? 4 : (half_brick >> (bit & 10u) & 0x330033u) == 0u ? 2 : 1;
            const float beyond = empty ? float(4 * int(room_along(brick, 2u)) - 4) : 0.0;
            const vec3 exits =
                (vec3(cell & -side) + float(side) * ahead + beyond * sense - course.start) * pace;
            set = cell_is_set(brick, bit);
            entry = t;
            t = max(min(exits.x, min(exits.y, exits.z)), t + 1e-3);
        }
        if (set) {
            const uvec2 facets = cell_facets(shell, brick_index, brick, grid_bit(cell));
            for (uint i = facets.x; i < facets.y; i++)
                meet_facet(hit, load_facet(shell, i), i, course, course.start - vec3(cell), entry);
        }
    }
    hit.behind = hit.behind || (hit.facet == NO_FACET && t < course.end);
    return hit;
}

/* Between two distances in the world. */
Hit shell_trace(ShellGrid shell, vec3 origin, vec3 direction, float near, float far, uint seed)
{
    const vec3 start = (origin - shell.corner) / shell.cell;
    const vec2 span = box_span(start, pace_of(direction, 1e-6), vec3(0.0), shell.size);
    Hit hit = follow(shell, Course(start, direction, min(span.y, far / shell.cell), seed),
                     max(span.x, near / shell.cell));
    hit.distance *= shell.cell;
    return hit;
}
