/* The sky's light. What it would give an open surface is worked out exactly, and one ray, aimed
 * where that light comes from, finds how much of it arrives. */
#ifndef SKY_GLSL
#define SKY_GLSL

#include "light/lighting.h"
#include "sequence.glsl"
#include "surface.glsl"

/* The mean radiance over a lobe about a direction: 1 is as wide as matte's. */
vec3 sky_radiance(SkyLight sky, vec3 direction, float width)
{
    return mix(sky.below, sky.above, clamp(0.5 + 0.5 * dot(direction, sky.up) / width, 0.0, 1.0));
}

/* In proportion to the cosine. */
vec3 about_normal(vec3 normal, vec2 disc)
{
    const Tangents across = tangents_of(normal);
    return disc.x * across.u + disc.y * across.v + sqrt(max(1.0 - dot(disc, disc), 0.0)) * normal;
}

/* Where a coat gets its light from. */
struct Lobe {
    vec3 axis;
    float width; /* 1 is as wide as matte's */
};

Lobe coat_lobe(Surface surface, Finish finish)
{
    return Lobe(normalize(mix(finish.mirror, surface.normal, finish.roughness)),
                min(2.0 * finish.roughness + 0.01, 1.0));
}

/* In proportion to what the coat reflects: GGX's visible normals (Dupuy and Benyoub, 2023). */
vec3 about_mirror(Surface surface, Finish finish, vec2 u)
{
    const vec3 n = surface.normal;
    const Tangents across = tangents_of(n);
    const vec3 eye = normalize(mix(finish.cosine * n, finish.to_eye, finish.roughness));
    const float height = mix(1.0, -dot(eye, n), u.x), angle = 2.0 * PI * u.y;
    const vec3 stretched =
        eye + height * n
        + sqrt(max(1.0 - height * height, 0.0)) * (cos(angle) * across.u + sin(angle) * across.v);
    return reflect(-finish.to_eye,
                   normalize(mix((dot(stretched, n) + 1e-6) * n, stretched, finish.roughness)));
}

vec3 above_surface(Surface surface, vec3 direction)
{
    return direction - 2.0 * min(dot(direction, surface.normal), 0.0) * surface.normal;
}

struct SkySample {
    vec3 open;      /* what the surface sends to the eye if nothing is in the way */
    vec3 coat;      /* the part of that which it reflects */
    vec3 direction; /* of the ray that stands for all of it */
};

/* For points in fog, whose normals are so evenly spread that chance would only spoil it. They are
 * tilted, so that each half of the sky gets rays by its light. */
SkySample sky_along_normal(SkyLight sky, Surface surface, Finish finish)
{
    const vec3 both = sky.above + sky.below;
    const float low = clamp(luminance(sky.below) / max(luminance(both), 1e-20), 1e-3, 0.999);
    const float height = dot(surface.normal, sky.up), past = 0.5 + 0.5 * height - low;
    const float tilted = past / (past < 0.0 ? low : 1.0 - low);
    const float widening = sqrt(max(1.0 - tilted * tilted, 0.0) / max(1.0 - height * height, 1e-6));
    return SkySample(0.5 * finish.matte * both, vec3(0.0),
                     tilted * sky.up + widening * (surface.normal - height * sky.up));
}

/* `u` is a point of the unit square, and `choice` from 0 to 1. */
SkySample sample_sky(SkyLight sky, Surface surface, Finish finish, vec2 u, float choice)
{
    if (HAS(LIGHT_MEDIUM))
        return sky_along_normal(sky, surface, finish);
    const Lobe lobe = coat_lobe(surface, finish);
    const vec3 matte = finish.matte * sky_radiance(sky, surface.normal, 1.0);
    const vec3 coat = finish.coat * sky_radiance(sky, lobe.axis, lobe.width);

    /* Of the two lobes, and then of two opposite rays in it, pick each by the light it brings. */
    const float share = luminance(coat) / max(luminance(matte + coat), 1e-20);
    const bool glossy = choice < share;
    const float again = glossy ? choice / share : (choice - share) / (1.0 - share);
    const vec3 middle = glossy ? lobe.axis : surface.normal;
    const vec3 one = glossy ? about_mirror(surface, finish, u) : about_normal(middle, in_disc(u)),
               other = reflect(-one, middle);
    const float first = luminance(sky_radiance(sky, one, 0.05)),
                second = luminance(sky_radiance(sky, other, 0.05));
    const vec3 direction = first < second && again * (first + second) > 2.0 * first ? other : one;
    return SkySample(matte + coat, coat, above_surface(surface, direction));
}

#endif
