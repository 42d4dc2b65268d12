/* The one function that lights a point. */
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "bodies.glsl"
#include "lamps.glsl"
#include "occlusion.glsl"
#include "panorama.glsl"
#include "probes.glsl"
#include "spills.glsl"
#include "sun.glsl"

/* Radiance towards the eye: shadowed + sky * clear. */
struct Lit {
    vec3 shadowed;
    vec3 open;     /* were nothing in the way of any light */
    vec3 sky;      /* what depends on the sky ray */
    float clear;   /* 1 if that ray got away, or else 0 */
    float contact; /* if the probes stood in for that ray, their spacing; or else 0 */
};

/* A quarter of the way from one of fog's samples to the next. */
const float TAP_GRAINS = 0.07;

/* The share of a sun's light that the fog on its way lets through. */
float sun_passes(Lightings lighting, uint index, Axes axes, vec3 point)
{
    return fog_passes(bodies_of(lighting),
                      sift(lighting.at[0].medium.sieves, index, axes_project(axes, point).xy),
                      Ray(point, -axes.z), FOG_ENDLESS);
}

void add_sun(inout Lit lit, Lightings lighting, uint index, Surface surface, Finish finish,
             uint serial, bool wanted)
{
    const Axes axes = lighting.at[0].suns[index].axes;
    const float spread = lighting.at[0].suns[index].spread;
    const vec3 open =
        lighting.at[0].suns[index].colour * reflect_light(surface, finish, -axes.z, spread);
    const uint door = HAS_SPILLS ? lighting.at[0].suns[index].door : 0u;
    float passed =
        HAS(LIGHT_DIMMED_SUNS) ? sun_passes(lighting, index, axes, surface.position) : 1.0;
    if (HAS_SPILLS)
        passed *= spills_pass(lighting.at[0].spills, door, surface.position, -axes.z, FOG_ENDLESS,
                              spread);
    lit.open += door > 0u ? open * passed : open;

    /* A point in fog stands for a stretch of the eye's ray, and takes a shadow in each half. */
    const uint taps = HAS(LIGHT_MEDIUM) ? 2u : 1u;
    UNROLL
    for (uint i = 0u; i < taps; i++) {
        Surface tap = facing(surface, -axes.z);
        if (HAS(LIGHT_MEDIUM))
            tap.position += (i == 0u ? TAP_GRAINS : -TAP_GRAINS) * surface.grain * finish.to_eye;
        if (sun_reaches(lighting, index, axes, spread, tap,
                        in_disc(sequence_pair(serial * taps + i, STRIDES_SUN)),
                        sequence_pair(serial * taps + i, STRIDES_STEP), wanted))
            lit.shadowed += open * (passed / float(taps));
    }
}

/* `ambient` is the part of lit.shadowed that comes from all round. Where the sky has no ray, theirs
 * takes its place, and so is pooled with its neighbours'. */
void add_spills(inout Lit lit, Lightings lighting, Surface surface, Finish finish, vec3 ambient,
                uint serial, bool wanted)
{
    bool clear;
    const vec4 spilt = (1.0 - surface.shade)
                       * spills_give(clear, lighting, surface, finish,
                                     luminance(lit.shadowed + lit.sky * lit.clear), serial,
                                     wanted && surface.shade < 1.0);
    const vec4 arrived = clear ? spilt : vec4(0.0);
    lit.open += arrived.rgb;
    lit.shadowed -= arrived.a * ambient;
    lit.sky *= 1.0 - arrived.a;
    if (HAS(LIGHT_GRIDS | LIGHT_PROBES)) {
        lit.shadowed += arrived.rgb;
    } else {
        lit.sky += spilt.rgb;
        lit.clear = float(clear);
    }
}

/* One sample, whose mean over `serial` is the true light. `view` shows the surface. Unless it is
 * `wanted`, no ray is followed. A branch about the call would cost more: see reader.glsl. */
Lit light_surface(Lightings lighting, View view, Surface surface, vec3 to_eye, uint serial,
                  bool wanted)
{
    const SkyLight sky = lighting.at[0].sky;
    LampSet lamps = lighting.at[0].lamps;
    Medium medium = lighting.at[0].medium;
    SpillSet spills = lighting.at[0].spills;
    const Finish finish = finish_of(surface, to_eye);
    const vec2 jitter = sequence_pair(serial, STRIDES_STEP);

    const vec2 u = sequence_pair(serial, STRIDES_SKY);
    const SkySample from_sky = HAS(LIGHT_PANORAMA)
                                   ? sample_panorama(lighting, surface, finish, u, jitter.y,
                                                     sequence_pair(serial, STRIDES_STRAY))
                                   : sample_sky(sky, surface, finish, u, jitter.y);
    const Ambience baked = probes_at(lighting.at[0].probes, surface.position,
                                     facing(surface, vec3(0.0)).normal, wanted && surface.probed);
    const bool probed = sequence_pair(serial, STRIDES_STRAY).y < baked.share;
    const float clear = sky_reaches(lighting, view, facing(surface, vec3(0.0)), from_sky.direction,
                                    jitter.x, wanted && !probed && surface.shade < 1.0);
    const vec3 bounced = from_sky.open * sky.bounce * surface.albedo;
    Lit lit =
        Lit(bounced, from_sky.open, from_sky.open - bounced, clear, probed ? baked.spacing : 0.0);
    if (HAS(LIGHT_PROBES))
        mix_in_probes(lit.shadowed, lit.sky, baked, sky, from_sky, surface, finish);
    lit.shadowed *= 1.0 - surface.shade;
    lit.sky *= 1.0 - surface.shade;
    const vec3 ambient = lit.shadowed;

    UNROLL
    for (uint i = 0u; i < (FEATURES >> LIGHT_SUNS_SHIFT & 31u); i++)
        add_sun(lit, lighting, i, surface, finish, serial, wanted);
    if (HAS(LIGHT_LAMPS) && wanted)
        add_lamps(lit.shadowed, lit.open, lamps, medium, spills, surface, finish, serial);
    if (HAS_SPILLS)
        add_spills(lit, lighting, surface, finish, ambient, serial, wanted);
    lit.shadowed += surface.albedo * surface.glow;
    return lit;
}

#endif
