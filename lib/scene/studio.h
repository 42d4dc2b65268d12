/* The lights of a scene that has none of its own. */
#pragma once

#include "scene/stage.h"

enum { STUDIO_LIGHTS = 2 };

/* Sets the stage's sky and lights, for which it must have room, to flatter what a camera sees. */
void studio_light(Stage *stage, const Camera *camera, bool is_site);
