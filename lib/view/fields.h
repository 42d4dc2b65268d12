/* A model's two fields: the distance to its surface, and the density of its fog. */
#pragma once

#include "view/fading.h"
#include "view/volume.h"

typedef struct Fields {
    uint64_t *cells; /* `count` of distances, then as many of densities; the caller frees them */
    size_t count;
} Fields;

/* It also sets the likeness's `cell`, `corner`, `cells` and `chord`. */
bool fields_make(Fields *fields, Likeness *likeness, const Cover *cover, Error *err);
