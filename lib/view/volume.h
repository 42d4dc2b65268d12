/* Where a model is solid, and how near its surface is, on a lattice; worked out from its splats. */
#pragma once

#include "splat/model.h"

/* In cells: the distances that are found, to each side of the surface. */
#define VOLUME_BAND 1.5f

/* Splats that together cover a model. */
typedef struct Cover {
    Splat *splats; /* the caller frees them */
    size_t count;
    float voxel; /* the spacing of the model's finest */
} Cover;

typedef struct Sample {
    float distance;  /* in cells, without sign; VOLUME_BAND if it is far from the surface */
    uint32_t colour; /* of the nearest splat, unless it is far */
    float side;      /* below zero behind the surface */
    float sheet;     /* above zero if that is mostly two-sided */
    uint8_t backs;   /* the ways along which it sees the back of the surface */
    uint8_t closed;  /* and that, or a two-sided one */
    bool within;
} Sample;

typedef struct Volume {
    vec3 corner; /* where the first sample lies */
    float cell;
    int size[3];
    size_t strides[3], count;
    Sample *samples; /* the caller frees them */
} Volume;

/* How many splats cover a model at a level. The model is not empty. */
size_t cover_count(const Model *model, uint32_t level);

bool cover_make(Cover *cover, const Model *model, uint32_t level, float voxel, Error *err);

/* `size` is in samples, and whole. What lies outside the lattice is left out. */
bool volume_make(Volume *volume, vec3 corner, float cell, vec3 size, const Cover *cover,
                 Error *err);

static inline bool sample_is_far(const Sample *sample)
{
    return sample->distance >= VOLUME_BAND;
}

/* Below zero within the solid. */
static inline float sample_distance(const Sample *sample)
{
    return sample->within ? -sample->distance : sample->distance;
}

static inline size_t volume_lines(const Volume *volume, int axis)
{
    return volume->count / (size_t)volume->size[axis];
}

/* Where one of the lines along an axis starts. */
static inline size_t volume_line_start(const Volume *volume, int axis, size_t line)
{
    const size_t stride = volume->strides[axis];
    return line % stride + line / stride * stride * (size_t)volume->size[axis];
}
