/* A point to be lit, and how it reflects: matte (Lambert) under a glossy coat (GGX), which takes
 * the colour where it is metal. What the coat reflects, the matte part does not get. */
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "light/lighting.h"

/* With LIGHT_MEDIUM it is a point in fog. Its gloss is then how far it scatters forwards, and its
 * normal is any direction: the mean of matte over all normals takes the sky evenly. */
struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    float gloss;
    float metal;
    float glow;
    float grain; /* how far the drawn surface may lie from the true one: about a splat's radius */
    float shade; /* painted: the share of the light from all round that it does not get */
    vec4 hidden; /* baked: the first moment, then the mean, of the ways that its own model hides */
    bool probed; /* false where baked light is not to be used */
};

/* `forward` is from -1 to 1. It is white, and stands for the fog within `grain` of it. */
Surface point_in_fog(vec3 position, vec3 any_way, float forward, float grain)
{
    return Surface(position, any_way, vec3(1.0), forward, 0.0, 0.0, grain, 0.0, vec4(0.0), true);
}

/* A surface as seen from one direction. */
struct Finish {
    vec3 to_eye;
    vec3 mirror;     /* the direction that it reflects */
    vec3 matte;      /* the share of light from all round that is scattered */
    vec3 coat;       /* and that is reflected */
    vec3 head_on;    /* Fresnel's reflectance along the normal */
    vec3 strength;   /* scales the lobe: none at all for plain matte, and up for lost bounces */
    float roughness; /* GGX's alpha */
    float cosine;
};

float luminance(vec3 colour)
{
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

Finish finish_of(Surface surface, vec3 to_eye)
{
    if (HAS(LIGHT_MEDIUM))
        return Finish(to_eye, surface.normal, surface.albedo, vec3(0.0), vec3(0.0), vec3(0.0), 1.0,
                      1.0);
    const float cosine = max(dot(surface.normal, to_eye), 0.02);
    const float rough = 1.0 - 0.95 * surface.gloss;
    const vec3 head_on = mix(vec3(0.04), surface.albedo, surface.metal);

    /* Karis's fit (2014) to the lobe's integral, as a scale and a bias of `head_on`. */
    const vec4 r = rough * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    const vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * cosine)) * r.x + r.y) + r.zw;
    const vec3 strength = max(min(4.0 * surface.gloss, 1.0), surface.metal)
                          * (1.0 + head_on * (1.0 / (fit.x + fit.y) - 1.0));
    const vec3 coat = clamp(strength * (head_on * fit.x + fit.y), 0.0, 1.0);
    return Finish(to_eye, 2.0 * cosine * surface.normal - to_eye,
                  surface.albedo * (1.0 - surface.metal) * (1.0 - coat), coat, head_on, strength,
                  rough * rough, cosine);
}

/* The point as shadows are to take it: one in fog faces each light, and has nothing to clear. */
Surface facing(Surface surface, vec3 to_light)
{
    if (HAS(LIGHT_MEDIUM)) {
        surface.normal = to_light;
        surface.grain = 0.0;
    }
    return surface;
}

/* Henyey and Greenstein's phase function, times pi. */
float scattered(float forward, float cosine)
{
    const float nearness = inversesqrt(1.0 + forward * (forward - 2.0 * cosine));
    return 0.25 * (1.0 - forward * forward) * nearness * nearness * nearness;
}

/* What goes to the eye from a light whose angular radius has the tangent `spread`, for each unit
 * that white matte facing it would send. The coat sees the nearest point of the light's core to
 * the mirror direction (Karis, 2013). The core is all of a light that is much wider than the lobe;
 * the lobe is then as rough as keeps its energy, with the true peak of GGX over a disc. At a low
 * angle, the normals that mirror that disc spread wider to the sides, by one over the cosine. */
vec3 reflect_light(Surface surface, Finish finish, vec3 to_light, float spread)
{
    if (HAS(LIGHT_MEDIUM))
        return surface.albedo * scattered(surface.gloss, -dot(to_light, finish.to_eye));
    const float a = finish.roughness, core = spread * spread / (spread + 2.0 * a);
    const float area = a * a + 0.25 * spread * spread;
    const float rough = sqrt(area - 0.09 * core * core) - 0.4 * core;
    const vec3 aside = finish.mirror - dot(finish.mirror, to_light) * to_light;
    const vec3 nearest =
        normalize(to_light + aside * min(core * inversesqrt(dot(aside, aside) + 1e-12), 1.0));
    const vec3 halfway = normalize(nearest + finish.to_eye + 1e-6 * surface.normal);
    const float facing = max(dot(surface.normal, to_light), 0.0),
                along = max(dot(surface.normal, halfway), 0.0);

    const float a2 = rough * rough;
    const float peak = a2 / max(along * along * (a2 - 1.0) + 1.0, a2);
    const float turned = clamp(dot(halfway, finish.to_eye), 0.01, 1.0);
    const float lobe =
        peak * peak * inversesqrt(area * (a * a + 0.25 * spread * spread / (turned * turned)));
    const float unmasked = 0.5 / mix(2.0 * facing * finish.cosine, facing + finish.cosine, a);
    const float grazing = 1.0 - turned, g2 = grazing * grazing;
    const vec3 fresnel = mix(finish.head_on, vec3(1.0), g2 * g2 * grazing);
    return facing * (finish.matte + finish.strength * fresnel * (lobe * unmasked));
}

#endif
