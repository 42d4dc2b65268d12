/* A sky from a panorama, on the device: blurred for each roughness, and sharp for the camera. */
#pragma once

#include "light/globe.h"
#include "light/lighting.h"
#include "view/world.h"

enum { PANORAMA_HALVINGS = 16 };

/* Starts zeroed. */
typedef struct Panorama {
    GpuBuffer buffer;
    GpuBuffer backdrops[PANORAMA_HALVINGS + 1]; /* those that any view has needed */
    PanoramaLight light;
    Globe matte;
    vec3 hidden; /* a ground hides the half about this direction; zero if none does */
    Light own_suns[PANORAMA_SUNS], suns[SUN_LIMIT];
    size_t own_sun_count;
} Panorama;

/* NULL unless the scene's sky is a panorama. */
const Radiance *panorama_image(const Scene *scene);

/* Records whatever brings `light` up to date. It adds the panorama's suns to a stage, which then
 * borrows `suns`, and makes its sky the plain one that is most like the rest. */
bool panorama_set(Panorama *panorama, Stage *stage, const World *world, Error *err);

/* The same for a backdrop, which needs no detail finer than so many radians. */
bool panorama_view(PanoramaView *out, Panorama *panorama, const Sky *sky, const World *world,
                   double detail, Error *err);

void panorama_free(Panorama *panorama);
