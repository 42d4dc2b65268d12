/* An invocation tilts one pixel's texel by the rings of one ripple, if its surface is about level.
 * A workgroup takes a tile of the ripple's rectangle. */
#version 460
#include "prelude.glsl"

#include "effects/ripple.h"
#include "render/texel.glsl"
#include "swell.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(RippleArguments, args);

/* Of the rings, at a strength of 1. */
const float SLOPE_ON_WATER = 0.35, SLOPE_ON_SOLIDS = 0.55;
/* Troughs in a solid are darker by this share of the slope, so that they show in any light. */
const float TROUGH_SHADE = 0.3;

bool is_stirred(View view, uint index)
{
    const uint64_t mark = view.target.at[index];
    const uint splat = mark_splat(mark);
    return args.water == RIPPLE_ON_SOLIDS
               ? mark_is_shown(uint(mark >> 32)) && splat >> 8 != SLOT_OPENING
               : splat == (SLOT_OPENING << 8 | args.water);
}

Texel rippled(Texel texel, View view, Ray ray)
{
    const bool solid = args.water == RIPPLE_ON_SOLIDS;
    const vec3 offset = ray.origin + texel.depth * ray.direction - args.centre;
    const vec3 normal = normal_unpack(texel.normal);
    const float distance = length(offset), gone = distance - args.radius;
    const float left = clamp(1.0 - gone / args.reach, 0.0, 1.0);
    const vec2 away = offset.xz / (length(offset.xz) + 0.3 * args.wavelength);
    const float rate = rate_of(offset.xz / (args.wavelength * distance + 1e-30),
                               footprint_of(view, ray, texel.depth));
    const float steepness =
        (solid ? SLOPE_ON_SOLIDS * smoothstep(0.6, 0.9, normal.y) : SLOPE_ON_WATER) * args.strength
        * left * left * share_seen(rate) * smoothstep(-0.25, 0.25, gone / args.wavelength);
    if (!(steepness > 0.0))
        return texel;

    const vec2 wave = swing(gone / args.wavelength - args.phase),
               slope = away * (steepness * wave.y);
    texel.normal = normal_pack(normalize(normal - normal.y * vec3(slope.x, 0.0, slope.y)));
    const float shade = max(1.0 - (solid ? TROUGH_SHADE * steepness * wave.x : 0.0), 0.0);
    texel.red_green = packHalf2x16(shade * unpackHalf2x16(texel.red_green));
    texel.blue_grain = packHalf2x16(vec2(shade, 1.0) * unpackHalf2x16(texel.blue_grain));
    texel.owner |= steepness > 0.01 ? OWNER_RESTLESS : 0u;
    return texel;
}

void main()
{
    Record record = Records(args.record).at[0];
    View view = record.views[VIEW_SAMPLE];
    const uvec2 within = place_in_tile(group_index(), args.width);
    const uvec2 pixel = uvec2(args.x, args.y) + within;
    const uint index = pixel.y * view.width + pixel.x;
    if (within.x < args.width && within.y < args.height && is_stirred(view, index))
        store_texel(record.texels, index,
                    rippled(load_texel(record.texels, index), view, world_ray(view, pixel)));
}
