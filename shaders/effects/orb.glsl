/* opening.glsl, for a ball of glass with a world and its mist inside. */
#include "effects/shapes.h"
#include "light/light.glsl"

const bool RELAYS = false, CLEAR = true;
const uint SIDES = 1u;
#include "opening.glsl"

#include "fog/wisps.glsl"
#include "fresnel.glsl"

BUFFER(Glasses, Glass);

const uint NOW = 0u, BEFORE = 1u, INSTANT = 2u;
const float GLASS_INDEX = 1.5, GLASS_GLOSS = 0.86;

/* The mist, in units of the world's extent: its density at the floor, the height over which that
 * falls by e, the density of the haze that deepens behind the middle, and the size of a wisp. */
const float MIST = 2.6, MIST_HEIGHT = 0.09, HAZE = 0.22, WISP = 0.3;
const int MIST_STEPS = 3;
/* Wisps raise its floor by this many of those heights, change its light by this share, and whiten
 * the sky by this one. */
const float BILLOW = 1.6, BILLOW_SHADE = 0.2, CLOUD = 0.3;
/* Towards the rim, where a ray goes far through the glass, this share of the light is lost. */
const float RIM_SHADE = 0.55;

/* Even at the rim, a ray goes through this many extents of a sea. */
const float SEA_SKIN = 0.1;

/* The sky within has nothing to follow, so its history is trusted by half where the highlights of
 * the glass slide over it by two pixels. */
const float SLIP_DOUBT = 1.0 / 4.0;

/* What is reflected is taken to lie this many radii off. */
const float SURROUNDINGS = 0.9;

Glass glass = Glasses(args.effect).at[0];

vec2 span_of(Ray ray, vec3 centre, float radius)
{
    return ball_span(Ray(ray.origin - centre, ray.direction), radius);
}

float opening_depth(Glance glance)
{
    const Fisheye lens = glass.lenses[INSTANT];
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
    const Fisheye lens = glass.lenses[INSTANT];
    const vec3 outwards =
        (glance.ray.origin + depth * glance.ray.direction - lens.centre) / lens.radius;
    const vec2 place = bent(glance.view, lens, vec2(ivec2(glance.pixel)));

    return Face(normalize(outwards + 1e-6), vec3(0.0), GLASS_GLOSS,
                2.0 - glass.presence * glass.presence * glass.presence, vec2[](place, place));
}

/* From about -1 to 1, at a point in extents from the centre. */
float wisp_at(vec3 own)
{
    own.y *= 1.8;
    return 0.8 * smooth_noise(own / WISP + 3.7) + 0.4 * smooth_noise(own.zxy * (2.3 / WISP));
}

/* The light of the mist between two depths, and its opacity. Each step is a fog whose floor a wisp
 * has raised or lowered. One point is lit, picked by the share of light that is stopped there. */
vec4 mist_along(Glance glance, Beyond beyond, vec2 span)
{
    const Ray ray = beyond.ray;
    const uint serial = pixel_serial(glance.pixel, glance.view.serial);

    const float stride = (span.y - span.x) / float(MIST_STEPS), height = MIST_HEIGHT * glass.extent;
    FogBody body;
    body.shape = BODY_EVERYWHERE;
    body.density = max(MIST * glass.mist, 1e-9) / glass.extent;
    body.falloff = 1.0;
    float opacity = 0.0;
    vec4 steps[MIST_STEPS]; /* where each stops light, and the opacity before it and after */
    UNROLL
    for (int i = 0; i < MIST_STEPS; i++) {
        const vec2 limits = span.x + stride * vec2(i, i + 1);
        const vec3 middle = ray.origin + 0.5 * (limits.x + limits.y) * ray.direction;
        const float floor =
            glass.floor + BILLOW * height * wisp_at((middle - glass.centre) / glass.extent);
        const Ray own = Ray((ray.origin - vec3(0.0, floor, 0.0)) / height, ray.direction / height);
        const Crossing crossing = cross_body(body, own, length(ray.direction), limits);
        const float stopped = (1.0 - opacity) * opacity_of(crossing.depth);
        steps[i] = vec4(crossing.from, crossing.to, opacity, opacity + stopped);
        opacity += stopped;
    }
    const float wanted = opacity * sequence_pair(serial, STRIDES_STEP).x;
    vec4 step = steps[0];
    UNROLL
    for (int i = 1; i < MIST_STEPS; i++)
        step = wanted > steps[i].z ? steps[i] : step;
    const float lit_at = mix(step.x, step.y, (wanted - step.z) / max(step.w - step.z, 1e-9));
    vec3 point = ray.origin + lit_at * ray.direction;
    const float billow = 1.0 + BILLOW_SHADE * wisp_at((point - glass.centre) / glass.extent);
    point.y = max(point.y, glass.floor + height);
    const Lit lit =
        light_surface(args.lighting, beyond.record.views[VIEW_SAMPLE],
                      point_in_fog(point, vec3(0.0, 1.0, 0.0), 0.0, 3.0 * (step.y - step.x)),
                      -normalize(ray.direction), serial, opacity > 0.0);
    return opacity * vec4(billow * (lit.shadowed + lit.sky), 1.0);
}

/* Its sky, as if clouds of haze lay before the far side of the glass. */
vec3 hazy_sky(Beyond beyond, float far_side)
{
    const vec3 own =
        (beyond.ray.origin + far_side * beyond.ray.direction - glass.centre) / glass.radius;
    const float cloud = min(glass.mist, 1.5) * CLOUD * smoothstep(-0.3, 0.9, wisp_at(0.8 * own));
    const float brightest = max(beyond.sky.r, max(beyond.sky.g, beyond.sky.b));
    return mix(beyond.sky, vec3(1.25 * brightest), cloud);
}

/* What earlier samples saw about the orb, wrapped over its rim; and towards the eye, the sky. */
vec3 surroundings(Glance glance, Texel texel)
{
    View view = glance.view;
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
    const vec2 inset = min(place, last - place);

    return mix(sky_radiance(glass.sky, way, 0.15),
               beyond_at(glance.record, index_near(view, place), glance.chance).light,
               smoothstep(0.35, 0.7, rim)
                   * smoothstep(-0.08, 0.08, min(inset.x, inset.y) / (last.y + 1.0)));
}

/* A ray that enters the glass below a sea goes through that, to what is inside or to the far side.
 */
vec3 through_sea(vec3 light, Beyond beyond, vec2 span)
{
    const float below = glass.sea.level - (beyond.ray.origin.y + span.x * beyond.ray.direction.y);
    const float end = clamp(beyond.depth, span.x, span.y);
    const vec3 lost = 1.0 - exp(-glass.sea.absorbed * (end - span.x + SEA_SKIN * glass.extent));
    return mix(light, glass.sea.deep,
               lost * glass.presence * smoothstep(-0.05, 0.0, below / glass.extent));
}

Passed opening_light(Glance glance, Texel texel, Beyond beyond, Beyond none)
{
    const vec2 span = max(span_of(beyond.ray, glass.centre, glass.radius), 0.0);

    /* Towards the glass, and behind the middle, the world gives way to its sky. */
    const vec3 point = beyond.ray.origin + min(beyond.depth, 2.0 * span.y) * beyond.ray.direction;
    const float out_by = distance(point, glass.centre) / glass.radius;
    const float behind =
        max(dot(point - glass.centre, normalize(beyond.ray.direction)) / glass.extent + 0.3, 0.0);
    const float kept =
        (1.0 - smoothstep(0.94, 1.0, out_by)) * exp(-HAZE * glass.mist * behind * behind);
    const vec3 sky = hazy_sky(beyond, span.y);
    vec3 light =
        beyond.depth < NEVER ? mix(sky, beyond.light, kept) : beyond.light + (sky - beyond.sky);
    if (HAS(LIGHT_MEDIUM)) {
        /* The edge of a ground or a sea is lost in the mist that lies beneath it. */
        const float above = (point.y - glass.floor) / (MIST_HEIGHT * glass.extent);
        const float lost = smoothstep(0.75, 1.0, out_by) * (1.0 - smoothstep(0.8, 2.0, above));
        const float end = mix(clamp(beyond.depth, span.x, span.y), span.y, lost);
        const vec2 misty =
            clamp(span_of(beyond.ray, glass.centre, 1.05 * glass.extent), 0.0, max(end, span.x));
        const vec4 mist = mist_along(glance, beyond, misty);
        light = mist.rgb + (1.0 - mist.a) * light;
    }
    light = through_sea(light, beyond, span);
    const float cosine = -dot(normalize(glance.ray.direction), normal_unpack(texel.normal));
    light *= 1.0 - RIM_SHADE * glass.presence * (1.0 - abs(cosine));
    return Passed(
        mix(light, surroundings(glance, texel), glass.presence * fresnel(cosine, GLASS_INDEX)), 0u);
}

/* The place that looked, in the picture before, where the point then was. */
Track opening_track(Glance glance, Texel texel, Beyond beyond)
{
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

    const vec3 point = glance.ray.origin + texel.depth * glance.ray.direction;
    const vec2 slip = track.motion - track_between(glance.record, point, point, texel.depth).motion;
    track.trust /=
        1.0 + (beyond.depth < NEVER ? 0.0 : glass.presence * SLIP_DOUBT * dot(slip, slip));
    return track;
}
