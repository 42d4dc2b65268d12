/* How each of a world's instances is painted, on the device, with the strokes and brushes. */
#pragma once

#include "brush/brush.h"
#include "paint/coat.h"
#include "paint/look.h"
#include "view/world.h"

/* The strokes for one slot of the scene's store. */
typedef struct HeldCoat {
    Coat coat;
    uint64_t serial;
    GpuBuffer buffer; /* the strokes, then the bunches */
    uint32_t layers_sent;
} HeldCoat;

typedef struct HeldBrush {
    GpuBuffer buffer;
    Look look; /* only what comes from the brush */
} HeldBrush;

/* What holds for some instances together. */
typedef struct LookSummary {
    bool sheets, sprigs, underlaid;
    Box box; /* about their paint */
} LookSummary;

/* Starts zeroed. */
typedef struct LookBook {
    GpuBuffer buffer; /* of Look, in the scene's order */
    LookSummary all;

    LookSummary constant; /* of the instances that never change */
    Look *looks;
    HeldCoat *coats;
    size_t coat_count, coat_capacity;
    HeldBrush *brushes; /* by SceneInstance.brush */
    bool moved;         /* some coat has a new address */
} LookBook;

/* Follows each world_set(), with the same moment. The world's box and version take in the paint. */
bool looks_set(LookBook *book, World *world, const Moment *moment, Error *err);

void looks_free(LookBook *book);
