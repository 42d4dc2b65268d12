#version 460
/* Reads a picture's planes, and writes its links. An invocation takes a quad.
 *
 * A pixel's depth and motion are those of one sample, which on an outline may be of either side.
 * So a pixel goes with the nearest of the 3 by 3 around it. Where the two sides slide past each
 * other, no one path is right for the whole pixel, and its history is trusted less. */
#include "common.glsl"

#include "links.glsl"

ARGUMENTS(LinkArguments, args);

const uint ONE_SURFACE = 48;  /* depths that differ by no more codes than this */
const float FULL_SLIDE = 1.5; /* in pixels a picture */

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

/* The nearest and the farthest of some pixels, each as depth << 4 | column << 2 | row. */
uvec2 extremes(uvec2 a, uvec2 b, uvec2 c)
{
    return uvec2(min(min(a.x, b.x), c.x), max(max(a.y, b.y), c.y));
}

ivec2 offset_of(uint extreme)
{
    return ivec2(extreme >> 2 & 3, extreme & 3) - 1;
}

void load_columns(out uvec2 columns[QUAD + 2], out uint level[QUAD + 2], ivec2 corner)
{
    uint above[QUAD + 2], below[QUAD + 2];
    load_row(above, corner - ivec2(0, 1));
    load_row(level, corner);
    load_row(below, corner + ivec2(0, 1));
    UNROLL for (uint i = 0; i < QUAD + 2; i++) columns[i] =
        corner.x + i - 1 < args.grid.width
            ? extremes(uvec2(above[i] << 4), uvec2(level[i] << 4 | 1), uvec2(below[i] << 4 | 2))
            : uvec2(DEPTH_NONE << 4, 0);
}

uvec2 link_for(ivec2 place, uint own_depth, uvec2 found, uint alpha, float trust)
{
    const bool leads = own_depth <= (found.x >> 4) + ONE_SURFACE;
    const uint depth = leads ? own_depth : found.x >> 4;
    uint motion = 0, approach = 0;
    if (args.moves != 0) {
        const uint leader = cell_near(args.grid, leads ? place : place + offset_of(found.x));
        motion = args.motions.at[leader];
        approach = byte_load(args.approaches, leader);
        if (found.y >> 4 > depth + ONE_SURFACE) {
            const uint behind = args.motions.at[cell_near(args.grid, place + offset_of(found.y))];
            const float slide = distance(unpackHalf2x16(motion), unpackHalf2x16(behind));
            trust *= mix(1, args.outline_trust, smoothstep(0, FULL_SLIDE, slide));
        }
    }
    return link_pack(motion, alpha, trust, depth == DEPTH_NONE,
                     depth_stops(depth) + args.scale_stops, approach_unpack(approach));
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
    uvec2 columns[QUAD + 2];
    uint level[QUAD + 2];
    load_columns(columns, level, corner);

    UNROLL for (uint i = 0; i < QUAD; i++)
    {
        const uvec2 found = extremes(columns[i], columns[i + 1] | 4, columns[i + 2] | 8);
        args.links.at[cell + i] = packUint2x32(link_for(corner + ivec2(i, 0), level[i + 1], found,
                                                        bits_of(alphas, 8 * i, 8),
                                                        share_unpack(bits_of(weights, 8 * i, 8))));
    }
}
