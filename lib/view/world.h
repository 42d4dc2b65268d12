/* A scene's instances and their models, on the device. */
#pragma once

#include "gpu/gpu.h"
#include "scene/stage.h"
#include "view/box.h"
#include "view/guise.h"
#include "view/resident.h"

/* What holds for some instances together. */
typedef struct Summary {
    uint32_t first, count; /* in the scene's order */
    Box box;
    double clusters;
    float finest;   /* the least voxel, in world units */
    float slimmest; /* the least casing_girth(), likewise */
    uint32_t rounds;
    uint32_t flags; /* that any has */
    bool sheer, glows;
    size_t marched; /* instances of bricks */
    bool sheer_bricks, fuzzy;
    uint64_t shapes; /* a hash of the serials of their geometries */
} Summary;

/* The caller sets the first four members, and zeroes the rest. */
typedef struct World {
    Gpu *gpu;
    Scene *scene;
    const Survey *survey;
    Residents *residents;

    GpuBuffer buffer; /* of Instance, in the scene's order; then of Guise */
    Summary all;
    uint64_t version; /* changes with anything that a view could show */

    /* Its shadows and fog are made as for a still, once and finely. The caller sets it. */
    bool held;

    Summary constant; /* of the instances that never change */
    Instance *instances;
    uint32_t *geometries; /* each one's slot in the scene's store */

    Guise *guises;
    uint32_t *wearers; /* each one's instance, in rising order */
    size_t guise_count;

    GpuBuffer hides;  /* see effects/skin.h */
    uint32_t omitted; /* instances with any of these flags are not drawn */
} World;

/* Brings the device up to a moment. Frames never go back. */
bool world_set(World *world, const Moment *moment, Error *err);

/* Then gives its skins the ranks that they have on a stage. No shadow depends on those. */
void world_rank_skins(World *world, const Stage *stage);

/* The same world, to be drawn without the instances that have any of some flags. It shares its
 * memory. */
World world_without(const World *world, uint32_t flags);

/* Two worlds to draw, which together show what this one does: the splats that never change, and all
 * else. They share its memory. */
World world_constant_part(const World *world);
World world_changing_part(const World *world);

/* A place in the user's coordinates, in world space. */
vec3 world_point(const World *world, Point place);

Transform world_transform(const World *world, const Affine *place);

/* From world space to the space that `place` leads from. */
Transform world_to_own(const World *world, const Affine *place);

/* Whether any instance's box meets the square from -1 to 1, at Z = 0, that `place` leads from. */
bool world_meets_square(const World *world, const Affine *place);

/* Of one of the world's `instances`. */
const Geometry *world_geometry(const World *world, const Instance *instance);

/* The box of one that has a pyramid, fog and all, in its model's space. */
Box world_brick_box(const World *world, const Instance *instance);

void world_free(World *world);
