/* Which parts of an instance are there. */
#ifndef GUISE_GLSL
#define GUISE_GLSL

#include "cells.glsl"
#include "fading.glsl"
#include "sheer.glsl"
#include "view/guise.h"

/* As HAS(). A shader that every scene loads leaves this code out, which a driver would take time to
 * read before it dropped it. */
#ifdef WHOLE_INSTANCES
#define CUTS(feature) false
#else
#define CUTS(feature) HAS(feature)
#endif

/* Any instance may be asked, provided that one in its world has a guise. */
Guise guise_of(Instances instances, Instance instance)
{
    return Guises(uint64_t(instances) + uint64_t(instance.guise) * GUISE_UNIT).at[0];
}

/* Those of an instance's transitions that this pass was made for. */
uint fades_among(uint flags)
{
    return flags
           & ((CUTS(DRAW_CLOAK) ? INSTANCE_CLOAK : 0u)
              | (CUTS(DRAW_DISSOLVE) ? INSTANCE_DISSOLVE : 0u));
}

/* Whether a point that is `wanted` lies in none of the cells that a crystal lacks. */
bool is_formed(Guise guise, uint flags, vec3 point, bool wanted)
{
    if (!CUTS(DRAW_CRYSTAL))
        return wanted;
    const bool swept = (flags & INSTANCE_SWEPT) != 0u;
    return (cells_hold(guise.druse, point, swept && wanted) || !swept) && wanted;
}

/* Whether no transition has reached a point. */
bool is_unreached(Guise guise, uint flags, vec3 point)
{
    return !CUTS(DRAW_CLOAK | DRAW_DISSOLVE)
           || all(greaterThan(solidity_at(guise.fading, fades_among(flags), point), vec2(0.0)));
}

/* `point` is in the model's space, and `flags` are the instance's. Every view asks this of each
 * point that it would draw, so shadows agree with what is seen. If `foggy`, fog counts as solid. */
bool is_there(Guise guise, uint flags, vec3 point, bool foggy)
{
    return is_formed(guise, flags, point, is_unreached(guise, flags, point) || foggy);
}

/* The share of a light's ray that the fog of a cloak stops, where its solid would have met it at an
 * angle with this cosine. It thins towards the outline, as the way through a round body does. */
float fog_opacity(Guise guise, uint flags, float cosine)
{
    return (fades_among(flags) & INSTANCE_CLOAK) != 0u
               ? 1.0 - exp(-FOG_SHADOW * guise.fading.haze * smoothstep(0.15, 0.7, abs(cosine)))
               : 0.0;
}

/* A sun's map has no place for that share, and so holds the fog in as many of its texels. */
bool fog_stops(Guise guise, uint flags, uint instance, uvec2 texel, float cosine)
{
    return !sees_through(~instance, texel, KEPT_SERIAL, fog_opacity(guise, flags, cosine));
}

#endif
