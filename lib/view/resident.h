/* The models of a store, on the device. */
#pragma once

#include "scene/store.h"
#include "view/druse.h"
#include "view/effigy.h"

/* The device's copy of one slot of the scene's store. */
typedef struct Resident {
    GpuBuffer buffer, pyramid;
    uint64_t words; /* the address of its model's, which follow the clusters in `buffer` */
    uint64_t serial;
    uint32_t rounds; /* of culling; the first takes all the levels of its trunk */
    bool sheer;      /* some of its splats are not opaque */
    bool glows;
    Bulk bulk; /* zero until crystal needs it */
    GpuBuffer bulk_words;
    Effigy effigy; /* once a transition needs it */
} Resident;

/* Worlds that share a store share these. It starts zeroed. */
typedef struct Residents {
    Resident *slots;
    size_t count, capacity;
} Residents;

/* Records whatever brings a slot up to the geometry that the store holds there. */
bool residents_fetch(Residents *all, Gpu *gpu, const Store *store, uint32_t slot, Error *err);

void residents_free(Residents *residents);
