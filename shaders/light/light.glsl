/* The one function that lights a point. */
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "lamps.glsl"
#include "occlusion.glsl"
#include "panorama.glsl"
#include "sun.glsl"

/* Radiance towards the eye: shadowed + sky * clear. */
struct Lit {
    vec3 shadowed;
    vec3 open;   /* were nothing in the way of any light */
    vec3 sky;    /* what depends on the sky ray */
    float clear; /* 1 if that ray got away, or else 0 */
};

/* There is at least one. Lavapipe would run the body of a `for` loop once more, to no effect. */
void add_suns(inout Lit lit, Lightings lighting, uint count, Surface surface, Finish finish,
              vec2 disc, vec2 jitter)
{
    uint i = 0u;
    do {
        const Axes axes = lighting.at[0].suns[i].axes;
        const float spread = lighting.at[0].suns[i].spread;
        const vec3 open =
            lighting.at[0].suns[i].colour * reflect_light(surface, finish, -axes.z, spread);
        lit.open += open;
        if (dot(surface.normal, axes.z) < 0.0)
            lit.shadowed += open * sun_reaches(lighting, i, axes, spread, surface, disc, jitter);
    } while (++i < count);
}

/* One sample, whose mean over `serial` is the true light. `view` shows the surface. */
Lit light_surface(Lightings lighting, View view, Surface surface, vec3 to_eye, uint serial)
{
    const SkyLight sky = lighting.at[0].sky;
    const uint suns = lighting.at[0].sun_count;
    const Finish finish = finish_of(surface, to_eye);
    const vec2 jitter = sequence_pair(serial, STRIDES_STEP);

    const vec2 u = sequence_pair(serial, STRIDES_SKY);
    const SkySample from_sky = HAS(LIGHT_PANORAMA)
                                   ? sample_panorama(lighting, surface, finish, u, jitter.y,
                                                     sequence_pair(serial, STRIDES_STRAY))
                                   : sample_sky(sky, surface, finish, u, jitter.y);
    const float clear = sky_reaches(lighting, view, surface, from_sky.direction, jitter.x);
    const vec3 bounced = from_sky.open * sky.bounce * surface.albedo;
    Lit lit = Lit(bounced, from_sky.open, from_sky.open - bounced, clear);

    if (!HAS(LIGHT_NO_SUNS) && suns > 0u)
        add_suns(lit, lighting, suns, surface, finish, in_disc(sequence_pair(serial, STRIDES_SUN)),
                 jitter);
    if (HAS(LIGHT_LAMPS))
        add_lamps(lit.shadowed, lit.open, lighting.at[0].lamps, surface, finish, serial);
    lit.shadowed += surface.albedo * surface.glow;
    return lit;
}

#endif
