/* opening.glsl, for a ball of glass with a world and its mist inside. */
#version 460
#include "prelude.glsl"

#include "effects/shapes.h"
#include "light/light.glsl"

const bool RELAYS = false, CLEAR = true;
#include "opening.glsl"

#include "fog/wisps.glsl"
#include "fresnel.glsl"

BUFFER(Glasses, Glass);

const uint NOW = 0u, BEFORE = 1u, INSTANT = 2u;
const float GLASS_INDEX = 1.5, GLASS_GLOSS = 0.86;

/* The mist, in units of the world's extent: its density at the floor, the height over which that
 * falls by e, the density of the haze that deepens behind the middle, and the size of a wisp. */
const float MIST = 2.2, MIST_HEIGHT = 0.07, HAZE = 0.22, WISP = 0.3;
const int MIST_STEPS = 3;

/* What is reflected is taken to lie this many radii off. */
const float SURROUNDINGS = 0.9;

Glass own_glass()
{
    return Glasses(args.effect).at[0];
}

vec2 span_of(Ray ray, vec3 centre, float radius)
{
    return ball_span(Ray(ray.origin - centre, ray.direction), radius);
}

float opening_depth(Glance glance)
{
    const Fisheye lens = own_glass().lenses[INSTANT];
    const vec2 span = span_of(glance.ray, lens.centre, lens.radius);
    return span.x < span.y && span.y > 0.0 ? max(span.x, 0.0) : NEVER;
}

/* Where a place in a view looks, once its ray has been bent. */
vec2 bent(View view, Fisheye lens, vec2 place)
{
    const vec3 way = normalize(view_ray(view, place, vec2(0.0)).direction);
    const vec3 centre = axes_project(view.axes, lens.centre - view.eye) / lens.radius;
    const vec3 axis = centre / max(length(centre), 1e-6), slant = way - axis * dot(way, axis);
    const float miss = min(dot(slant, slant) * dot(centre, centre), 1.0);
    const vec3 onwards =
        way + slant * (mix(lens.middle, lens.rim, miss * (0.4 + 0.6 * miss)) - 1.0);
    return view_project(view, vec3(onwards.xy, max(onwards.z, 0.02))).xy;
}

Face opening_face(Glance glance, float depth)
{
    const Glass glass = own_glass();
    const Fisheye lens = glass.lenses[INSTANT];
    const vec3 outwards =
        (glance.ray.origin + depth * glance.ray.direction - lens.centre) / lens.radius;
    const vec2 place = bent(glance.view, lens, vec2(ivec2(glance.pixel)));
    const bool glazed = glance.chance.x < glass.presence;
    return Face(normalize(outwards + 1e-6), vec3(0.0), glazed ? GLASS_GLOSS : 0.0, 1.0,
                vec2[](place, place), 0.0);
}

/* In optical depth for each extent. */
float mist_at(Glass glass, vec3 point)
{
    const vec3 own = (point - glass.centre) / glass.extent;
    const float noise = smooth_noise(own / WISP + 3.7) + 0.5 * smooth_noise(own * (2.3 / WISP));
    const float height = (point.y - glass.floor) / (glass.extent * MIST_HEIGHT) - 1.3 * noise;
    return MIST * exp(min(-height, 3.0));
}

/* The light of the mist between two depths, and its opacity. One point of it is lit, picked by the
 * share of light that it stops. */
vec4 mist_along(Glance glance, Glass glass, Beyond beyond, vec2 span)
{
    const Ray ray = beyond.ray;
    const uint serial = pixel_serial(glance.pixel, glance.view.serial);
    const vec2 u = sequence_pair(serial, STRIDES_STRAY);
    const float stride = (span.y - span.x) / float(MIST_STEPS);
    const float run = glass.mist * stride * length(ray.direction) / glass.extent;
    float opacity = 0.0, lit_at = span.x;
    UNROLL
    for (int i = 0; i < MIST_STEPS; i++) {
        const float depth = span.x + (float(i) + u.x) * stride;
        const float stopped =
            (1.0 - opacity) * opacity_of(run * mist_at(glass, ray.origin + depth * ray.direction));
        opacity += stopped;
        lit_at = fract(u.y + 0.618 * float(i)) * opacity < stopped ? depth : lit_at;
    }
    vec3 point = ray.origin + lit_at * ray.direction;
    point.y = max(point.y, glass.floor + MIST_HEIGHT * glass.extent);
    const Lit lit = light_surface(beyond.record.lighting, beyond.record.views[VIEW_SAMPLE],
                                  point_in_fog(point, vec3(0.0, 1.0, 0.0), 0.0, 0.1 * stride),
                                  -normalize(ray.direction), serial, opacity > 0.0);
    return opacity * vec4(lit.shadowed + lit.sky, 1.0);
}

float reflectance(Glance glance, Glass glass, Texel texel)
{
    const float cosine = -dot(normalize(glance.ray.direction), normal_unpack(texel.normal));
    return glass.presence * fresnel(cosine, GLASS_INDEX);
}

Passed opening_light(Glance glance, Texel texel, Beyond beyond, Beyond none)
{
    const Glass glass = own_glass();
    const vec2 span = max(span_of(beyond.ray, glass.centre, glass.radius), 0.0);
    const float end = clamp(beyond.depth, span.x, span.y);

    /* Towards the glass, and behind the middle, the world gives way to its sky. */
    const vec3 point = beyond.ray.origin + min(beyond.depth, 2.0 * span.y) * beyond.ray.direction;
    const float out_by = distance(point, glass.centre) / glass.radius;
    const float behind =
        max(dot(point - glass.centre, normalize(beyond.ray.direction)) / glass.extent + 0.3, 0.0);
    const float kept =
        (1.0 - smoothstep(0.94, 1.0, out_by)) * exp(-HAZE * glass.mist * behind * behind);
    vec3 light = mix(beyond.sky, beyond.light, beyond.depth < NEVER ? kept : 1.0);
    if (HAS(LIGHT_MEDIUM)) {
        const vec2 misty =
            clamp(span_of(beyond.ray, glass.centre, 1.05 * glass.extent), 0.0, max(end, span.x));
        const vec4 mist = mist_along(glance, glass, beyond, misty);
        light = mist.rgb + (1.0 - mist.a) * light;
    }
    return Passed(light * (1.0 - reflectance(glance, glass, texel)), 0u);
}

/* The place that looked, in the picture before, where the point then was. */
Track opening_track(Glance glance, Texel texel, Beyond beyond)
{
    const Glass glass = own_glass();
    const float farthest = span_of(beyond.ray, glass.centre, glass.radius).y;
    Track track =
        track_through(beyond, glass.presence > 0.0 ? max(farthest, 1e-3 * glass.extent) : NEVER);
    const vec2 own = vec2(ivec2(glance.pixel));
    const vec2 goal = bent(glance.record.views[VIEW_NOW], glass.lenses[NOW], own) + track.motion;
    vec2 place = own + track.motion;
    UNROLL
    for (int i = 0; i < 4; i++)
        place += 0.8 * (goal - bent(glance.record.views[VIEW_BEFORE], glass.lenses[BEFORE], place));
    track.motion = place - own;
    return track;
}

/* The picture about the orb, wrapped over its rim; and towards the eye, the sky. */
vec3 opening_afterglow(Glance glance, Texel texel)
{
    View view = glance.view;
    const Glass glass = own_glass();
    const Fisheye lens = glass.lenses[INSTANT];
    const vec3 normal = normal_unpack(texel.normal),
               way = reflect(normalize(glance.ray.direction), normal);
    const vec3 axis = normalize(lens.centre - view.eye + 1e-20),
               aside = normal - axis * dot(normal, axis);
    const float rim = length(aside);
    const vec3 point =
        lens.centre
        + aside / max(rim, 1e-4) * lens.radius * (1.25 + 3.0 * SURROUNDINGS * (1.0 - rim));
    const vec3 own = axes_project(view.axes, point - view.eye);
    const vec2 last = vec2(ivec2(view.width, view.height) - 1);
    const vec2 place = view_project(view, vec3(own.xy, max(own.z, 1e-6 * lens.radius))).xy
                       + 3.0 * (glance.chance - 0.5);
    const ivec2 pixel = ivec2(clamp(place + 0.5, vec2(0.0), last));
    const uint index = uint(pixel.y) * view.width + uint(pixel.x);

    vec3 light = sky_radiance(glance.record.lighting.at[0].sky, way, 0.15);
    if (!is_own(view, index) && mark_high_at(view.target, index) != MASKED)
        light = mix(light, beyond_at(glance.record, index, glance.chance).light,
                    smoothstep(0.35, 0.7, rim));
    return light * reflectance(glance, glass, texel);
}
