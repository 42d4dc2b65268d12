#version 460
/* Reads a picture's planes and the links of the picture before, and writes its own links. An
 * invocation takes a quad.
 *
 * A pixel's depth and motion are those of one sample, which on an outline may be of either side.
 * So a pixel moves with the nearest of the 3 by 3 around it, and has the whole range of their
 * depths. */
#include "common.glsl"

#include "links.glsl"

ARGUMENTS(LinkArguments, args);

const float SKY_STOPS = 500;
const float DEPTH_SLACK = 1.0 / 32; /* in stops */
const uint OWN_FAVOUR = 64;         /* in codes: on one surface, a pixel keeps its own motion */

/* Of some pixels: the nearest as depth << 4 | column << 2 | row, and the greatest depth. */
struct Extremes {
    uint nearest;
    uint farthest;
};

/* The depths of the quad, and of one pixel more on each side. */
void load_row(out uint depths[QUAD + 2], ivec2 corner)
{
    const uint word = cell_near(args.grid, corner) / 2;
    const uvec2 quad = unpackUint2x32(Longs(args.depths).at[word / 2]);
    const uint left = args.depths.at[corner.x > 0 ? word - 1 : word];
    const uint right = args.depths.at[corner.x + QUAD < args.grid.width ? word + 2 : word];
    depths = uint[](left >> 16, quad.x & 0xffff, quad.x >> 16, quad.y & 0xffff, quad.y >> 16,
                    right & 0xffff);
}

void load_columns(out Extremes columns[QUAD + 2], out uint level[QUAD + 2], ivec2 corner)
{
    uint above[QUAD + 2], below[QUAD + 2];
    load_row(above, corner - ivec2(0, 1));
    load_row(level, corner);
    load_row(below, corner + ivec2(0, 1));
    UNROLL for (uint i = 0; i < QUAD + 2; i++)
    {
        const bool inside = corner.x + i - 1 < args.grid.width;
        columns[i].nearest =
            inside ? min(min(above[i] << 4, level[i] << 4 | 1), below[i] << 4 | 2) : 0xffff0;
        columns[i].farthest = inside ? max(max(above[i], level[i]), below[i]) : 0;
    }
}

float stops_of(uint depth, float scale_stops)
{
    return depth == DEPTH_NONE ? SKY_STOPS : int(depth) / DEPTH_CODES_PER_STOP + scale_stops;
}

/* The top 12 bits of the nearest depth, and the power of two that covers the rest. */
uint range_pack(uint nearest, uint farthest)
{
    const float extent = stops_of(farthest, 0) - stops_of(nearest, 0);
    const int power = findMSB(int(extent / DEPTH_SLACK)) + 1;
    return (nearest == DEPTH_NONE ? 0xfff0 : min(nearest, 0xffe0) & 0xfff0) | power;
}

vec2 range_unpack(uint range, float scale_stops)
{
    const float near = stops_of(range >= 0xfff0 ? DEPTH_NONE : range & 0xfff0, scale_stops);
    return vec2(near, near + DEPTH_SLACK * (1 << (range & 15)));
}

/* The link of a pixel that moves as the one at `leader` does. */
uvec2 moving_link(ivec2 place, uint leader, uint alpha, float weight, uint range)
{
    const uint motion = args.motions.at[leader];
    const ivec2 landing = ivec2(floor(place + 0.5 + unpackHalf2x16(motion)));
    const uvec2 before = link_load(args.links_before, cell_near(args.grid, landing));
    const vec2 was = range_unpack(link_range(before), args.scale_stops_before);
    const vec2 due =
        range_unpack(range, args.scale_stops) + approach_unpack(byte_load(args.approaches, leader));
    const bool was_seen = was.x <= due.y + DEPTH_SLACK && due.x <= was.y + DEPTH_SLACK;
    return uvec2(motion,
                 link_word(alpha, was_seen ? weight : 0, was.x < due.x - 2 * DEPTH_SLACK, range));
}

void main()
{
    ivec2 corner;
    if (!find_block(corner, args.grid, QUAD, 1))
        return;
    const uint cell = cell_of(args.grid, corner);
    const uint alphas = args.alphas.at[cell / QUAD];
    uint weights = ~0u;
    if (args.has_weights != 0)
        weights = args.weights.at[cell / QUAD];
    Extremes columns[QUAD + 2];
    uint level[QUAD + 2];
    load_columns(columns, level, corner);

    UNROLL for (uint i = 0; i < QUAD; i++)
    {
        const uint nearest =
            min(min(columns[i].nearest, columns[i + 1].nearest | 4), columns[i + 2].nearest | 8);
        const uint farthest =
            max(max(columns[i].farthest, columns[i + 1].farthest), columns[i + 2].farthest);
        const uint range = range_pack(nearest >> 4, max(farthest, nearest >> 4));
        const uint alpha = bits_of(alphas, 8 * i, 8);
        const ivec2 place = corner + ivec2(i, 0);
        const bool leads = level[i + 1] <= (nearest >> 4) + OWN_FAVOUR;
        const ivec2 leader = leads ? place : place + ivec2(nearest >> 2 & 3, nearest & 3) - 1;

        uvec2 link = uvec2(0, link_word(alpha, 1, false, range));
        if (args.moves != 0)
            link = moving_link(place, cell_near(args.grid, leader), alpha,
                               share_unpack(bits_of(weights, 8 * i, 8)), range);
        args.links.at[cell + i] = packUint2x32(link);
    }
}
