/* An invocation marches its pixel's ray through the fog of a cloak, lights one point of it, and
 * puts it before what the sample saw there, and behind any other fog that is nearer. */
#version 460
#include "prelude.glsl"

#include "fog/fog.glsl"
#include "light/light.glsl"

#include "fade.glsl"

const float MOST_STEPS = 28.0, STEP_CELLS = 2.5;
const float USUAL_DEPTH = 1.1; /* optical, along a usual line through it */
const float WAVER_CELLS = 1.15;
/* The grain that is left tells splat-taa that the rest of the noise is no change. */
const float POOLING = 0.65;
const float FORWARD = 0.35, GLOW = 1.6;
/* Light that is scattered more than once makes it this much brighter. */
const float SCATTERINGS = 2.4;
/* In the model's radii: how far from the cut fog takes to thicken, and how far it glows. */
const float THICKENING = 0.03, GLOW_REACH = 0.16;

struct Cloud {
    float opacity;
    float depth; /* of a point that stops light, picked by how much it does */
    float glow;  /* times the opacity */
};

/* Wisps rise through the model, at speeds that bring them round in one loop of the time. */
float fog_at(Fading fading, vec3 point)
{
    const vec3 place = point * fading.lumps;
    const vec3 swirl = eddies(2.0 * place - vec3(0.0, 100.0 * args.time, 0.0));
    const vec3 fine = waves(2.4 * place.zxy + 0.55 * swirl + vec3(31.0, -43.0, 37.0) * args.time);
    const float wisp =
        clamp(0.62 + 0.3 * (swirl.x + swirl.y) + 0.14 * (fine.x + fine.y + fine.z), 0.0, 1.4);
    return density_at(fading.likeness,
                      point + WAVER_CELLS * fading.likeness.cell * (0.75 * swirl + 0.25 * fine))
           * (0.25 + 1.5 * wisp * wisp);
}

/* Fog is too soft to show cells, so it thins out over one where a crystal's are missing. */
float formed_at(Druse druse, vec3 point)
{
    return smoothstep(-0.5, 0.5, depth_within(druse.now, axes_apply(druse.to_cells, point)));
}

/* Nearly 1 - exp(-x), at much less cost. */
float stopping(float x)
{
    const float grown = x * (1.0 + 0.6 * x);
    return grown / (1.0 + grown);
}

Cloud march(View view, Fading fading, Spot spot, vec2 chance)
{
    const vec2 span =
        span_between(span_in(view, fading.likeness, spot), fading, spot, -4.0, fading.cut);
    const float pace = length(spot.own.direction),
                run = spot.wanted ? max(span.y - span.x, 0.0) : 0.0;
    const float steps = min(ceil(run * pace / (STEP_CELLS * fading.likeness.cell)), MOST_STEPS);
    const float step = run / max(steps, 1.0);
    const float thickness =
        fading.haze * fading.opacity * USUAL_DEPTH * step * pace / fading.likeness.chord;

    Druse druse = own_guise().druse;
    Cloud cloud = Cloud(0.0, 0.0, 0.0);
    float pick = chance.y;
    for (float i = 0.0; i < steps; i++) {
        const float depth = span.x + (i + chance.x) * step;
        const vec3 point = point_on(spot.own, depth);
        const float beyond =
            (min(fading.cut, 9.0) - height_at(fading, point)) * fading.span / fading.radius;
        const float optical = thickness * fog_at(fading, point)
                              * min(beyond * (1.0 / THICKENING), 1.0)
                              * (HAS(FOG_OF_CELLS) ? formed_at(druse, point) : 1.0);
        const float stopped = (1.0 - cloud.opacity) * stopping(max(optical, 0.0));
        const float near = 1.0 / (1.0 + max(beyond, 0.0) * (1.0 / GLOW_REACH));
        cloud.opacity += stopped;
        cloud.glow += stopped * near * near * near;

        /* One number serves all the choices, if it is stretched after each. */
        const float share = stopped / max(cloud.opacity, 1e-20);
        cloud.depth = pick < share ? depth : cloud.depth;
        pick = pick < share ? pick / share : (pick - share) / max(1.0 - share, 1e-6);
    }
    return cloud;
}

shared vec4 lights[PASS_GROUP];

/* Neighbours light different points, by different rays. All of the workgroup must call it, once. */
vec3 pooled(vec3 light, float opacity)
{
    const int lane = int(gl_LocalInvocationIndex), side = int(TILE_SIDE);
    lights[lane] = opacity > 0.0 ? opacity * vec4(light, 1.0) : vec4(0.0);
    UNROLL
    for (int stride = 1; stride <= side; stride *= side) {
        const int own = lane / stride % side;
        barrier();
        vec4 sum = vec4(0.0);
        UNROLL
        for (int i = -2; i <= 2; i++)
            sum += lights[lane + (clamp(own + i, 0, side - 1) - own) * stride]
                   * float(uint(own + i) < TILE_SIDE);
        barrier();
        lights[lane] = sum;
    }
    return mix(light, lights[lane].rgb / max(lights[lane].a, 1e-20), POOLING);
}

void main()
{
    Record record = args.own.at[0];
    View view = record.views[VIEW_SAMPLE];
    Fading fading = args.fadings.at[VIEW_SAMPLE];
    const Spot spot = own_spot(view, fading);
    const uint serial = pixel_serial(spot.pixel, view.serial);
    const Cloud cloud =
        march(view, fading, spot, dithered_pair(spot.pixel, view.serial, STRIDES_STEP));
    const bool met = cloud.opacity > 0.0;

    const vec2 u = sequence_pair(serial, STRIDES_STRAY);
    const float level = 2.0 * u.x - 1.0, turn = 2.0 * PI * u.y;
    const vec3 any_way =
        vec3(cos(turn), 0.0, sin(turn)) * sqrt(1.0 - level * level) + vec3(0.0, level, 0.0);
    const Surface point =
        point_in_fog(point_on(spot.ray, cloud.depth), any_way, FORWARD, 0.02 * fading.radius);
    const Lit lit =
        light_surface(args.lighting, view, point, -normalize(spot.ray.direction), serial, met);
    const vec3 light = pooled(lit.shadowed + lit.sky * lit.clear, cloud.opacity);

    const vec3 albedo = mix(vec3(1.0), fading.spark, 0.5) * SCATTERINGS;
    vec4 fog = vec4(cloud.opacity * albedo * light
                        + spark_light(fading, 1.0) * (GLOW * fading.cut_heat * cloud.glow),
                    cloud.opacity);
    if (HAS(VEIL_FOG)) {
        Stop stop = stop_in_air(cloud.depth);
        stop.start = pixel_start(view, spot.pixel);
        const vec4 before = fog_along(
            args.fog, sift(args.sieves, SIEVE_OF_BODIES, vec2(ivec2(spot.pixel))), spot.ray, stop);
        fog.rgb = (1.0 - before.a) * fog.rgb + fog.a * before.rgb;
    }
    if (!met)
        return;
    const vec4 behind = record.sums.at[spot.index];
    if (spot.high == NO_MARK && behind.a + args.stash.at[spot.index].a == 0.0)
        store_texel(record.texels, spot.index, sky_texel());
    record.sums.at[spot.index] = fog + (1.0 - fog.a) * behind;
}
