/* Crystal that is partly there: its lattice, and the walls that close it where cells are missing.
 */
#pragma once

#include "view/march.h"

Druse walls_druse(const Crystal *crystal);

/* Records the drawing of a world's walls into a view's marks, after all that could hide them. */
bool walls_draw(Marcher *marcher, const World *world, const View *view, Error *err);
