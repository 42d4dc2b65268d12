/* The files that a scene needs, which a build must know before it has made them. */
#pragma once

#include "text/text.h"

/* Adds the input's own file, and all that it, its includes and its worlds name. Those that are
 * missing are added too, under the names where a build should put them. */
bool scene_needs(Paths *files, Input *input, Error *err);
