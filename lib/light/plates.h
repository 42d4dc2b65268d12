/* Views whose targets share one buffer, and are drawn again only when they or the world change. */
#pragma once

#include "view/draw.h"

/* Starts zeroed. */
typedef struct Plates {
    View *views;
    size_t count, capacity;
    size_t bytes; /* of their targets */
    GpuBuffer buffer;
    GpuBuffer constant; /* the same views of what never changes, if other things do */

    View *drawn; /* what the buffer holds */
    size_t drawn_count, drawn_capacity;
    uint64_t drawn_version;
    uint64_t drawings; /* so far */
} Plates;

typedef enum PlateKind { PLATE_MARKS, PLATE_VOXELS, PLATE_PARABOLOIDS } PlateKind;

void plates_begin(Plates *plates);

/* Adds a view whose target will be `words` of 64 bits. */
bool plates_add(Plates *plates, View view, size_t words, Error *err);

/* Gives each of `views` its target, and draws them if need be. */
bool plates_draw(Plates *plates, PlateKind kind, Rasteriser *rasteriser, const World *world,
                 Error *err);

void plates_free(Plates *plates);
