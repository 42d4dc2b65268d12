/* Reading an instance's pyramid. Points are in its voxels, with sample (0, 0, 0) at the origin. */
#ifndef PROBE_GLSL
#define PROBE_GLSL

#include "view/disc.glsl"
#include "view/load.glsl"
#include "view/sightings.h"

struct Solid {
    PyramidHeads head;
    ivec3 low;
    ivec3 high;
    int top; /* the last level */
    float voxel;
    float reach; /* of its fuzz, to each side of the surface */
    float fine;  /* the fewest voxels that a unit of the world can span */
    Sight sight; /* with no rows */
};

Solid solid_of(View view, Instance instance)
{
    PyramidHeads head = instance.pyramid;
    Reader r = reader_at(uint64_t(head), 0u, 0u);
    const ivec3 low = ivec3(read_vec3(r)), high = ivec3(read_vec3(r));
    const float voxel = read_float(r), scale = 1.0 / voxel;
    const int top = int(read_uint(r)) - 1;
    Sight sight = sight_of(view, instance);
    sight.eye = sight.eye * scale - BRICK_OFFSET;
    sight.axes = Axes(sight.axes.x * scale, sight.axes.y * scale, sight.axes.z * scale);
    return Solid(head, low, high, top, voxel, HAS(MARCH_FUZZ) ? instance.fuzz * scale : 0.0,
                 scale / instance.stretch, sight);
}

float cell_size(int level)
{
    return intBitsToFloat((127 + level) << 23);
}

/* The last level whose cells are no wider than this; it may be one that there is not. */
int level_within(float voxels)
{
    return max((floatBitsToInt(voxels) >> 23) - 127, 0);
}

/* Words of a level, by their place from its start. */
uint level_start(Solid solid, int level)
{
    return solid.head.at[0].levels[level];
}

uint entry_at(Solid solid, int level, uint start, ivec3 cell)
{
    const ivec3 first = FIRST_PAGE(solid.low, level), page = (cell >> PAGE_SHIFT) - first;
    const ivec3 size = LAST_PAGE(solid.high, level) - first + 1;
    const bool within = all(lessThan(uvec3(page), uvec3(size)));
    const int number = within ? page.x + size.x * (page.y + size.y * page.z) : 0;
    const ivec3 place = cell >> 2;
    const uint entry = Words(solid.head)
                           .at[start + Words(solid.head).at[start + uint(number)]
                               + page_index(place.x, place.y, place.z)];
    return within ? entry : PAGE_LOGARITHM << ENTRY_SHIFT;
}

/* The cell of a level that holds a point. Its distances, in cells, mean something only if the entry
 * has a brick. */
struct Probe {
    ivec3 cell;
    vec3 within; /* from 0 to 1 */
    uint start;  /* of the level */
    uint entry;
    vec4 near; /* the corners at the lesser z: x changes faster */
    vec4 far;
};

/* Four corners of one z, from the seven bytes that begin at `byte`. */
vec4 corners_at(Solid solid, uint record, uint byte)
{
    const uint first = (record >> 1) + (byte >> 3);
    const uvec2 a = unpackUint2x32(Longs(solid.head).at[first]),
                b = unpackUint2x32(Longs(solid.head).at[min(first + 1u, (record >> 1) + 15u)]);
    const uvec3 words = (byte & 4u) == 0u ? uvec3(a, b.x) : uvec3(a.y, b);
    const uint shift = 8u * (byte & 3u);
    const uvec2 run = words.xy >> shift | (words.yz << 1) << (31u - shift);
    const uvec4 bytes = uvec4(run.x, run.x >> 8, run.y >> 8, run.y >> 16) & 0xffu;
    return (vec4(ivec4(bytes)) - 127.5) * (1.0 / BRICK_STEPS);
}

Probe probe_at(Solid solid, int level, vec3 point)
{
    const vec3 place = point * cell_size(-level), corner = floor(place);
    const ivec3 cell = ivec3(corner);
    const uint start = level_start(solid, level), entry = entry_at(solid, level, start, cell);
    const uint record = start + ((entry & ENTRY_BRICK) != 0u ? entry_record(entry) : 0u);
    const uvec3 own = uvec3(cell) & 3u;
    const uint byte = record_byte(own.x, own.y, own.z);
    return Probe(cell, place - corner, start, entry, corners_at(solid, record, byte),
                 corners_at(solid, record, byte + record_byte(0u, 0u, 1u)));
}

bool probe_has(Probe probe, uint flags)
{
    return (probe.entry & (flags | ENTRY_BRICK)) == (flags | ENTRY_BRICK);
}

/* The distance along a way from the probe's point, within its cell: a cubic's four weights. */
vec4 probe_along(Probe probe, vec3 way)
{
    const vec3 at = probe.within;
    const vec4 rise = probe.far - probe.near, a0 = probe.near + rise * at.z, a1 = rise * way.z;
    const vec2 d0 = a0.zw - a0.xy, d1 = a1.zw - a1.xy;
    const vec2 b0 = a0.xy + d0 * at.y, b1 = a1.xy + d1 * at.y + d0 * way.y, b2 = d1 * way.y;
    const vec3 across = vec3(b0.y - b0.x, b1.y - b1.x, b2.y - b2.x);
    return vec4(vec3(b0.x, b1.x, b2.x) + across * at.x, 0.0) + vec4(0.0, across * way.x);
}

float probe_distance(Probe probe)
{
    return probe_along(probe, vec3(0.0)).x;
}

vec3 probe_gradient(Probe probe)
{
    return vec3(probe_along(probe, vec3(1.0, 0.0, 0.0)).y,
                probe_along(probe, vec3(0.0, 1.0, 0.0)).y,
                probe_along(probe, vec3(0.0, 0.0, 1.0)).y);
}

#endif
