/* An instance that is cloaked or dissolving, at one moment. Shared by C and GLSL.
 *
 * Both transitions sweep over the model. A point's height is how far along that sweep it lies: 0
 * where the model begins, and 1 where it ends. */
#ifndef IMPASTO_FADING_H
#define IMPASTO_FADING_H

#include "view/view.h"

#define INSTANCE_FADES (INSTANCE_CLOAK | INSTANCE_DISSOLVE)

#define MOTE_COUNT 24576u
#define MOTE_BATCH 64u /* that a workgroup draws */

/* The share of a dissolve that a mote can last. */
#define MOTE_LIFE 0.55f
/* In the model's radii: how far a mote lifts and strays, and how far its cloud then reaches. */
#define MOTE_STRAY 0.9f
#define CLOUD_REACH (1.0f + MOTE_STRAY)
/* In radians: how far it turns about the cloud's axis, at the most. */
#define MOTE_TURN 7.0f
/* The most that its radius can be, in that which it starts with. */
#define MOTE_LARGEST 5.0f
/* The share of MOTE_LIFE that the briefest lasts. */
#define MOTE_BRIEFEST 0.85f

/* What a surface breaks into. Any run of them from the first is spread over all of it. */
STRUCT(Mote)
{
    vec3 home; /* in the model */
    uint normal;
    Material material;
};

#ifdef VULKAN
BUFFER8(Motes, Mote);
#endif

/* A model, coarsely, whatever its resolution. A cell of a field is a byte for each corner. */
STRUCT(Likeness)
{
    ADDRESS(Motes) motes;
    ADDRESS(Longs) distances; /* see DISTANCE_STEPS */
    ADDRESS(Longs) densities; /* of its fog */
    float cell;
    float spare;
    vec3 corner;
    float chord; /* the density that a usual line through it adds up, times the length */
    vec3 cells;
    float mote_radius; /* at which they cover it */
};

/* A distance is 128, and this many for each cell outwards. */
#define DISTANCE_STEPS 64.0f

STRUCT(Fading)
{
    vec3 way; /* a point p of the model has the height dot(way, p) + start */
    float start;
    vec3 lumps;  /* in each of the model's units, of the noise that frays a dissolve */
    float front; /* a point has crumbled if crumbling_at() is less than this */
    float cut;   /* and is fog if its height is less than this */
    float cut_heat, front_heat; /* from 0 to 1: both glow less as they start and end */
    float haze;

    /* In the world. */
    Transform to_world;
    vec3 centre;
    float radius;
    vec3 into;
    float mote_radius;
    vec3 sweep;
    float span; /* the length of one unit of height */
    vec3 spark;
    float opacity;
    vec3 tint;
    float spare;

    Likeness likeness;
};
ASSERT_SIZE(Fading, 240);

/* From 0 to 1: how far a mote has been drawn in, at an age from 0 to 1. */
SHARED float mote_pull(float age)
{
    const float late = clampf((age - 0.35f) / 0.65f, 0.0f, 1.0f);
    return late * late * (2.0f - late);
}

/* Of a mote that lasts all of MOTE_LIFE. */
SHARED float mote_age(float front, float crumbling)
{
    return (front - crumbling) * ((1.0f - MOTE_LIFE) / MOTE_LIFE);
}

#ifdef VULKAN
BUFFER_ALIGNED(Fadings, Fading, 16);
#endif

#endif
