/* An edit in the form that the evaluator reads. Shared by C and GLSL. */
#ifndef IMPASTO_EDIT_H
#define IMPASTO_EDIT_H

#include "base/shared.h"

/* In the order of the language's words. */
#define EDIT_ADD 0u
#define EDIT_SUBTRACT 1u
#define EDIT_PAINT 2u
#define EDIT_INTERSECT 3u

/* Each is a core, which `round` then grows. Sizes are halves. */
#define CORE_POINT 0u     /* a sphere's; it has no axes */
#define CORE_SEGMENT 1u   /* a capsule's: size.x along `x` from the centre; it has no other axes */
#define CORE_BOX 2u       /* size */
#define CORE_CYLINDER 3u  /* radius size.x, height size.y */
#define CORE_RING 4u      /* a torus's: radius size.x */
#define CORE_ELLIPSOID 5u /* size */
#define CORE_OVAL 6u      /* a cylinder on the ellipse size.x by size.z, less `round` all about */
#define CORE_SUPER 7u     /* a superellipsoid: size, power */
#define CORE_PYRAMID 8u   /* size, narrowing to `ridge` in X and Z */
#define CORE_STROKE 9u    /* pieces */
#define CORE_LATHE 10u    /* an outline of pieces, turned about its Z, which becomes Y */
#define CORE_EXTRUDE 11u  /* an outline of pieces, and the height size.y */

STRUCT(Edit)
{
    vec3 centre;
    uint core;
    vec3 size;
    uint operation;
    float blend;
    float round;
    float hollow; /* zero if it is solid */
    float power;
    /* The rows of the matrix that takes an offset from the centre to the core's own space. It
     * lengthens nothing, so that a distance there is at most the distance outside. */
    vec3 x;
    vec3 y;
    vec3 z;
    vec3 colour; /* in linear light */
    float opacity;
    float gloss;
    float metal;
    float glow; /* below zero for shade */
    vec2 ridge;
    uint first_piece;
    uint piece_count;
};
ASSERT_SIZE(Edit, 128);

#ifdef VULKAN
#define EDIT_QUADS 8u

/* An edit as shaders load it. NVIDIA's compiler (580) would fetch an Edit a word at a time. */
struct EditWords {
    uvec4 quads[EDIT_QUADS];
};

Edit edit_from(EditWords words)
{
    const uvec4 u[] = words.quads;
    const vec4 f[] = vec4[](uintBitsToFloat(u[0]), uintBitsToFloat(u[1]), uintBitsToFloat(u[2]),
                            uintBitsToFloat(u[3]), uintBitsToFloat(u[4]), uintBitsToFloat(u[5]),
                            uintBitsToFloat(u[6]), uintBitsToFloat(u[7]));
    return Edit(f[0].xyz, u[0].w, f[1].xyz, u[1].w, f[2].x, f[2].y, f[2].z, f[2].w, f[3].xyz,
                vec3(f[3].w, f[4].xy), vec3(f[4].zw, f[5].x), f[5].yzw, f[6].x, f[6].y, f[6].z,
                f[6].w, f[7].xy, u[7].z, u[7].w);
}
#endif

/* In an outline, the corner at its start or end is sharp: a dent if concave, and else a spike. */
#define PIECE_DENT_BEFORE 1u
#define PIECE_DENT_AFTER 2u
#define PIECE_SPIKE_BEFORE 4u
#define PIECE_SPIKE_AFTER 8u
#define PIECE_BOX                                                                  \
    16u /* it is no sweep, but a box at `start` of size `along`, grown by `radius` \
         */

/* The space that a ball sweeps along a line. A stroke or an outline is a run of trees of them, in
 * preorder: leaves make the shape, and each other piece stands for the two trees, or the few
 * leaves, under it. An outline lies in XZ, has no radius, and keeps its inside on the side of
 * (-along.z, 0, along.x). */
STRUCT(Piece)
{
    vec3 start;
    float radius; /* at the start */
    vec3 along;   /* a unit vector */
    float run;    /* its length */
    float slope;  /* the radius's gain per unit of length, between -1 and 1 */
    float slack;  /* the most by which its distance differs from that of the leaves under it */
    uint span;    /* pieces in its tree, itself included */
    uint flags;
};
ASSERT_SIZE(Piece, 48);

#endif
