/* Where a panorama's light comes from. */
#pragma once

#include "light/globe.h"
#include "scene/stage.h"

/* If a small spot holds a good share of the globe's light, takes it out and makes a sun of it,
 * whose shadow map is far sharper than any ray through voxels. */
bool globe_take_sun(Light *sun, Globe *globe);

/* Fills the table of PanoramaLight.aims from a globe of AIM_GLOBE_WIDTH. */
enum { AIM_GLOBE_WIDTH = 128 };
void globe_aim(uint32_t *aims, const Globe *globe);
