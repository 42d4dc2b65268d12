/* A crystal's cells: the Voronoi diagram of a site near each point of a lattice, whose spacing is
 * the unit of "cell space". Shared by C and GLSL. */
#ifndef IMPASTO_DRUSE_H
#define IMPASTO_DRUSE_H

#include "view/view.h"

/* No point of a cell is further from its site. */
#define CELL_REACH 1.25f

/* A cell is there if its site is within `reveal` of the centre, and not within `erode`. */
STRUCT(Front)
{
    vec3 centre;
    float reveal;
    float erode;
};

/* Where a model is solid, roughly. A word for each voxel holds the sRGB of the surface near it,
 * under a byte of distance: BULK_SURFACE on the surface, and BULK_STEPS more a voxel outside. */
STRUCT(Bulk)
{
    ADDRESS(Words) words;
    vec3 first; /* the middle of the first voxel, in the model */
    float voxel;
    vec3 size;
    uint spare;
};

#define BULK_SURFACE 128
#define BULK_STEPS 8.0f

STRUCT(Druse)
{
    Bulk bulk;     /* only with INSTANCE_SWEPT */
    Axes to_cells; /* from the model */
    Front now;
    Front earlier; /* between the two, cells grow or shrink, and glow */
    vec3 spare;
};
ASSERT_SIZE(Druse, 128);

#endif
