/* An invocation lowers the weights of one quad of pixels, by how much the fog before what it shows
 * differs from that in the picture before. */
#version 460
#include "prelude.glsl"

#include "fog/fog.glsl"
#include "light/surface.glsl"
#include "render/veiling.h"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(TrustArguments, args);

/* History is trusted by half where a pixel changes by this share. */
const float HALF_TRUST = 0.02;

/* The luminance and opacity of the fog before a point. */
vec2 fog_before(FogGrids grids, vec3 point)
{
    FogGrid grid = grids.at[0];
    const vec3 own = axes_project(grid.view.axes, point - grid.view.eye);
    const float depth = max(own.z, 1e-3 * (abs(own.x) + abs(own.y)) + 1e-30);
    const vec4 fog =
        fog_along(grids, sift(grid.sieve, 0u, view_project(grid.view, vec3(own.xy, depth)).xy),
                  Ray(grid.view.eye, (point - grid.view.eye) / depth), stop_in_air(depth));
    return vec2(luminance(fog.rgb), fog.a);
}

void main()
{
    View view = args.views.at[VIEW_NOW];
    const uint quad = THREAD_INDEX, across = plane_pitch(view.width) / QUAD;
    const uint y = quad / across, first = (quad - y * across) * QUAD;
    if (y >= view.height)
        return;

    const uvec2 codes = unpackUint2x32(Longs(args.depth).at[quad]);
    const uint code =
        max(max(codes.x & 0xffffu, codes.x >> 16), max(codes.y & 0xffffu, codes.y >> 16));
    const Ray ray = world_ray(view, uvec2(first + 1u, y));
    const vec3 point =
        ray.origin
        + ray.direction * (code == DEPTH_NONE ? FOG_ENDLESS : depth_unpack(code, args.depth_scale));
    const vec2 fog = fog_before(args.now, point),
               change = abs(fog - fog_before(args.before, point));

    const float seen = luminance(rgb9e5_unpack(args.colour.at[quad * QUAD]))
                       + args.sky * (1.0 - byte_fraction(args.alpha.at[quad], 0u));
    const float share = (change.x / max(max(seen, fog.x), 1e-9) + change.y) / HALF_TRUST;
    args.weight.at[quad] =
        packUnorm4x8(unpackUnorm4x8(args.weight.at[quad]) / (1.0 + share * share));
}
