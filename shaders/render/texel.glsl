/* The surface buffer's texels, to and from surfaces. */
#include "light/surface.glsl"
#include "render/passes.h"
#include "view/marks.glsl"
#include "view/rays.glsl"

Texel texel_of(float depth, vec3 normal, vec3 albedo, float grain, uint finish, uint owner)
{
    return Texel(depth, normal_pack(normal), packHalf2x16(albedo.rg),
                 packHalf2x16(vec2(albedo.b, min(grain / depth, 1e4))), finish, owner);
}

Surface surface_of(Texel texel, Ray ray)
{
    const Material material = Material(0u, texel.finish);
    const vec2 blue_grain = unpackHalf2x16(texel.blue_grain);
    return Surface(ray.origin + texel.depth * ray.direction, normal_unpack(texel.normal),
                   vec3(unpackHalf2x16(texel.red_green), blue_grain.x), material_gloss(material),
                   material_metal(material), material_glow(material), blue_grain.y * texel.depth);
}
