/* Which parts of an instance are there. */
#ifndef GUISE_GLSL
#define GUISE_GLSL

#include "cells.glsl"
#include "view/guise.h"

/* Any instance may be asked, provided that one in its world has a guise. */
Guise guise_of(Instances instances, Instance instance)
{
    return Guises(uint64_t(instances) + uint64_t(instance.guise) * GUISE_UNIT).at[0];
}

/* `point` is in the model's space, and `flags` are the instance's. Every view asks this of each
 * point that it would draw, so shadows agree with what is seen. */
bool is_there(Guise guise, uint flags, vec3 point)
{
    bool there = true;
    if (HAS(DRAW_CLOAK))
        there = (flags & INSTANCE_CLOAK) == 0u || dot(guise.cut.way, point) < guise.cut.level;
    if (HAS(DRAW_CRYSTAL)) {
        const bool swept = (flags & INSTANCE_SWEPT) != 0u;
        there = (cells_hold(guise.druse, point, swept && there) || !swept) && there;
    }
    return there;
}

#endif
