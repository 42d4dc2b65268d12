/* A model's two fields: the distance to its surface, and the density of its fog. */
#pragma once

#include "base/error.h"
#include "view/fading.h"

typedef struct Fields {
    uint64_t *cells; /* `count` of distances, then as many of densities; the caller frees them */
    size_t count;
} Fields;

/* From splats that cover it. It also sets the likeness's `cell`, `corner`, `cells` and `chord`. */
bool fields_make(Fields *fields, Likeness *likeness, const Splat *splats, size_t count, float voxel,
                 Error *err);
