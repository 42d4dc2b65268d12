/* Sorting what glows into a few boxes. */
#pragma once

#include "bake/shell.h"

/* Writes up to BEACON_LIMIT, and gives each glowing facet its own. None is cut below `size`. */
bool beacons_find(Beacon *beacons, uint32_t *count, Shell *shells, size_t shell_count, float size,
                  Error *err);
