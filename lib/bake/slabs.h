/* The opaque facets about one probe. Lengths are in spacings, from its place in the lattice.
 * Private to this folder. */
#pragma once

#include "bake/shell.h"

/* They lie within this of it, along each axis. */
#define SLAB_REACH 1.35f

/* A shell has at most three cells to a spacing, so this many hold them. */
enum { NOOK_CELLS = 12 };

/* What a slab faces. */
typedef enum Outlook {
    OUTLOOK_UNKNOWN, /* what is beyond reach */
    OUTLOOK_HOME,    /* the space that the probe is in */
    OUTLOOK_ABROAD,  /* another, which no way within reach leads to */
    OUTLOOK_NOTHING, /* a solid, a pocket or a crack */
} Outlook;

typedef struct Slab {
    vec3 normal, centre;
    Box box;
    float area;
    float distance; /* see slabs_measure() */
    Outlook outlook;
    bool settled;
} Slab;

/* Starts zeroed. The caller frees `at`. */
typedef struct Slabs {
    Slab *at;
    size_t count, capacity;
    float cell;
    vec3 corner;        /* of the cells below */
    uint16_t within[3]; /* for each axis, a bit for each cell that is within reach */
    /* For each z and y, a bit for each x: whether the cell is within reach, and holds no slab. */
    uint16_t free[NOOK_CELLS][NOOK_CELLS];
} Slabs;

void slabs_find(Slabs *slabs, const Shell *shell, vec3 position, float spacing, Error *err);

/* Sets each one's distance from a point. Of two sides of a sheet, that which faces it is nearer. */
void slabs_measure(const Slabs *slabs, vec3 point);

/* Of those that are not settled; NULL if there is none. */
Slab *slabs_nearest(const Slabs *slabs);

static inline float slab_height(const Slab *slab, vec3 point)
{
    return dot(sub3(point, slab->centre), slab->normal);
}

static inline float largest_part(vec3 v)
{
    return maxf(absf(v.x), maxf(absf(v.y), absf(v.z)));
}
