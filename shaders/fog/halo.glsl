/* The light that a thin haze about a lamp scatters along a ray. */
#ifndef HALO_GLSL
#define HALO_GLSL

#include "fog/froxels.h"
#include "fog/sweep.glsl"
#include "light/bodies.glsl"
#include "light/lamps.glsl"

const int HALO_STEPS = 3;

/* The part of a span of a ray that lies in a spot's cone, whose apex is the origin. */
vec2 within_cone(Ray ray, vec2 span, vec3 axis, float cosine)
{
    const float height = dot(ray.origin, axis), rise = dot(ray.direction, axis),
                square = cosine * cosine;
    const float a = rise * rise - square,
                b = height * rise - square * dot(ray.origin, ray.direction),
                c = height * height - square * dot(ray.origin, ray.origin);
    const float root = sqrt(max(b * b - a * c, 0.0)),
                pace = (a < 0.0 ? -1.0 : 1.0) / max(abs(a), 1e-9);
    const vec2 cuts = -b * pace + vec2(-1.0, 1.0) * root * abs(pace);
    const vec2 inside = a < 0.0 ? (height + rise * (cuts.x + cuts.y) / 2.0 > 0.0 ? cuts : vec2(0.0))
                        : rise > 0.0 ? vec2(cuts.y, span.y)
                                     : vec2(span.x, cuts.x);
    return clamp(inside, span.x, span.y);
}

/* The ray's direction is of unit length, and it stops at `end`. `pixel` is the angle that it stands
 * for. `middle` becomes the distance at which most of the light is scattered. */
vec3 halo_along(out float middle, Medium medium, Halo halo, LampLight lamp, Ray ray, float end,
                float pixel, uint serial)
{
    const Ray own = Ray(ray.origin - lamp.at, ray.direction);
    vec2 span = clamp(ball_span(own, halo.reach), 0.0, end);
    if (HAS(LIGHT_SPOTS) && lamp.edge < 1.41)
        span = within_cone(own, span, lamp.beam.z, 1.0 - 0.5 * lamp.edge * lamp.edge);

    const float nearest = -dot(own.origin, own.direction);
    const float miss = length(own.origin + nearest * own.direction),
                grain = max(0.5 * pixel * abs(nearest), 1e-6 * halo.reach),
                core = length(vec2(miss, max(lamp.radius, grain)));
    Sweep sweep =
        sweep_over(span - nearest, core, HALO_STEPS, sequence_pair(serial, STRIDES_STEP).x);
    middle = clamp(nearest, span.x, span.y);

    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < HALO_STEPS; i++)
    {
        const float aside = sweep_aside(sweep);
        const Surface point =
            point_in_fog(ray.origin + (nearest + aside) * ray.direction, vec3(0.0), 0.0, grain);
        const uint own_serial = serial * uint(HALO_STEPS) + uint(i);
        float share;
        const vec3 light = lamp_light(share, lamp, medium, point, finish_of(point, -ray.direction),
                                      in_disc(sequence_pair(own_serial, STRIDES_SUN)),
                                      sequence_pair(own_serial, STRIDES_STRAY));
        const float fade =
            max(1.0 - (miss * miss + aside * aside) / (halo.reach * halo.reach), 0.0);
        sum += light * (share * fade * fade * (core * core + aside * aside));
    }
    return sweep.angle > 0.0 ? sum * (halo.density * sweep.angle / core) : vec3(0.0);
}

#endif
