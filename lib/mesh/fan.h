/* What it does to a mesh to merge one vertex, the hub, into a neighbour. The triangles round the
 * hub give way to a fan from that neighbour, within the same rim. */
#pragma once

#include "mesh/mesh.h"

enum { RIM_LIMIT = 32 };

/* How far a surface has gone from the contoured one, at most. */
typedef struct Drift {
    float distance; /* in voxels */
    float colour;   /* in steps of an sRGB byte */
} Drift;

/* Height over the fan's plane, then red, green and blue; each less the hub's. */
typedef float Channels __attribute__((vector_size(16)));

typedef struct Fan {
    uint32_t count;
    vec3 spokes[RIM_LIMIT];   /* from the hub to its neighbours, anticlockwise */
    vec3 areas[RIM_LIMIT];    /* the cross product of each spoke and the next */
    vec2 flat[2 * RIM_LIMIT]; /* the spokes on a plane that they face, twice round */
    Channels rim[2 * RIM_LIMIT];
} Fan;

/* `rim` is places in `vertices`, at least three. */
void fan_set(Fan *fan, const Vertex *vertices, uint32_t hub, const uint32_t *rim, uint32_t count);

/* A quick guess at how good a neighbour is to merge into: the lower the better. */
float fan_rank(const Fan *fan, uint32_t target);

/* Whether the new triangles would all face one way, and none be a sliver. */
bool fan_is_sound(const Fan *fan, uint32_t target);

/* How far the new triangles would be from the old. The merge must be sound. */
Drift fan_drift(const Fan *fan, uint32_t target);
