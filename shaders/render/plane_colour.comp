/* An invocation writes the colour, alpha and depth of one quad of pixels, from the sums and from
 * the texels. */
#version 460
#include "prelude.glsl"

#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(PlaneArguments, args);

/* Alpha is sent in a byte, whose steps would show as bands in fog before a bright sky. */
vec4 over_fog(vec4 drawn, uint index, uvec2 pixel)
{
    vec4 seen = drawn + (1.0 - drawn.a) * args.background_share * args.background.at[index];
    seen.a += min(min(seen.a, 1.0 - seen.a), 0.5 / 255.0)
              * (2.0 * dithered_pair(pixel, args.picture, STRIDES_STEP).x - 1.0);
    return seen;
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint quad = THREAD_INDEX, across = plane_pitch(view.width) / QUAD;
    const uint y = quad / across, first = (quad - y * across) * QUAD;
    if (y >= view.height)
        return;

    vec3 colours[QUAD];
    uvec4 codes = uvec4(0u), depths = uvec4(0u);
    uint alphas = 0u;
    [[unroll]] for (uint i = 0u; i < QUAD; i++)
    {
        const bool inside = first + i < view.width;
        const uint index = y * view.width + min(first + i, view.width - 1u);
        const vec4 drawn = inside ? args.shown.at[index] * args.share : vec4(0.0);
        const vec4 mean =
            HAS(VEIL_FOG) && inside ? over_fog(drawn, index, uvec2(first + i, y)) : drawn;
        colours[i] = mix(mean.rgb, vec3(0.0), isnan(mean.rgb));
        codes[i] = rgb9e5_pack(mean.rgb);
        alphas |= share_pack(mean.a) << 8u * i;
        depths[i] = inside ? DEPTH_NONE : 0u;
        if (inside && was_seen(view, index, args.sums.at[index].a))
            depths[i] = depth_pack(args.texels.at[index].depth, args.depth_scale);
    }

    args.alpha.at[quad] = alphas;
    Longs(args.depth).at[quad] = packUint2x32(depths.xz | depths.yw << 16);
    if (args.floats == 0u) {
        Quads(args.colour).at[quad] = codes;
    } else {
        Quads(args.colour).at[3u * quad] = floatBitsToUint(vec4(colours[0], colours[1].x));
        Quads(args.colour).at[3u * quad + 1u] = floatBitsToUint(vec4(colours[1].yz, colours[2].xy));
        Quads(args.colour).at[3u * quad + 2u] = floatBitsToUint(vec4(colours[2].z, colours[3]));
    }
}
