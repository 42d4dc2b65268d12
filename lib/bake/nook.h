/* How the free space about a probe hangs together. Private to this folder. */
#pragma once

#include "bake/slabs.h"

/* Finds what each slab faces, as seen from a point that they have been measured from. False if the
 * point lies in a pocket or a crack. */
bool nook_explore(const Slabs *slabs, vec3 point);
