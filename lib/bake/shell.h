/* Models' surfaces, boiled down to a few flat facets in each cell of a grid. Rays are followed
 * through it, and each facet is lit once for all the rays that meet it. */
#pragma once

#include "bake/pools.h"

#include "bake/tracing.h"

enum { SHELL_SIDE_LIMIT = 2048 };

/* A model, and where and how it is shown. */
typedef struct Exhibit {
    const Model *model;
    const Instance *instance;
} Exhibit;

typedef struct ShellRequest {
    const Exhibit *exhibits;
    size_t exhibit_count;
    Box box;
    float cell;
    bool has_ground; /* a matte one */
    float ground;
    vec3 ground_colour;
    Pools pools;
} ShellRequest;

/* The arrays of a ShellGrid, for all of it or for one tile. */
typedef struct ShellParts {
    uint32_t *cells;
    Facet *facets;
    Surfel *surfels;
    size_t cell_count, facet_count;
} ShellParts;

typedef struct Shell {
    ShellGrid grid; /* its addresses are set by shell_send() */
    int size[3];    /* in cells, each a multiple of 4 */
    uint64_t *bricks;
    uint32_t *firsts;
    ShellParts parts;
    GpuBuffer buffer; /* it begins with `grid` */
} Shell;

/* The least cell, from `cell` up, at which a box has no more than so many, nor too long a side. */
float shell_cell_for(Box box, float cell, float most_cells);

/* The result is the same for any thread count. Release it with shell_free(), even after a failure.
 */
bool shell_build(Shell *shell, const ShellRequest *request, Error *err);

/* Adds a surfel that no ray meets. There is room for one. */
static inline void shell_add_surfel(Shell *shell, Surfel surfel)
{
    shell->parts.surfels[shell->grid.count++] = surfel;
}

/* Uses `buffer` again, if it is there. */
bool shell_send(Shell *shell, Gpu *gpu, Error *err);

static inline size_t shell_brick(const Shell *shell, int x, int y, int z)
{
    return ((size_t)(z >> 2) * (size_t)(shell->size[1] >> 2) + (size_t)(y >> 2))
               * (size_t)(shell->size[0] >> 2)
           + (size_t)(x >> 2);
}

/* The place in a brick of the first of these cells. */
static inline vec3 shell_first_cell(uint64_t bits)
{
    const int bit = __builtin_ctzll(bits);
    return vec3((float)(bit & 3), (float)(bit >> 2 & 3), (float)(bit >> 4));
}

/* The cell that holds a place along one axis, or the nearest. */
static inline int shell_clamp(float place, int size)
{
    return (int)clampf(place, 0, (float)size - 1);
}

/* Keeps only `buffer`. */
void shell_free(Shell *shell);
