/* The walls that close a crystal where cells are missing. */
#pragma once

#include "view/march.h"

/* Records the drawing of a world's walls into a view's marks, after all that could hide them.
 * `features` is DRAW_PARABOLOIDS for a lamp's view, or else zero. */
bool walls_draw(Marcher *marcher, const World *world, const View *view, uint32_t features,
                Error *err);
