/* What the passes that march rays through bricks are given. Shared by C and GLSL. */
#ifndef IMPASTO_SIGHTINGS_H
#define IMPASTO_SIGHTINGS_H

#include "view/lists.h"

#define PANE_SIDE 16u /* pixels; a workgroup marches a pane */

/* Features of the passes. */
#define MARCH_SHEER 1u
#define MARCH_FUZZ 2u
#define MARCH_LAMPS 4u /* there are shadows that proxies cast */

/* Where an instance of bricks may show in a view. Its box of pixels is cut into panes. */
STRUCT(Sighting)
{
    uint instance;
    uint first_pane; /* among those of its round */
    uint first;      /* pixel: y above 16 bits of x */
    uint last;
    float nearest;
    float farthest;
};

STRUCT(Pane)
{
    uint sighting;
    uint first; /* pixel */
};

#ifdef VULKAN
BUFFER8(Sightings, Sighting);
BUFFER8(Panes, Pane);
BUFFER(PaneWorks, Work);

uvec2 pixel_unpack(uint word)
{
    return uvec2(word & 0xffffu, word >> 16);
}
#endif

STRUCT(MarchArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Instances) instances;
    ADDRESS(Sightings) sightings;
    ADDRESS(Words) horizon;
    ADDRESS(PaneWorks) work;
    ADDRESS(Panes) panes;
    uint sighting_count;
    uint pane_count;
};

#define WALL_TILE 8u /* pixels; a workgroup draws a square of a crystal's walls */

STRUCT(WallArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Instances) instance; /* the one to draw, and its guise */
    ADDRESS(Guises) guise;
    uint number;
    uint first; /* pixels, as in a Sighting */
    uint last;
    uint spare;
};

#endif
