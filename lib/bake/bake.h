/* Baking a scene's indirect light. */
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

/* Writes the scene, whose models have not been read yet, with a new bake in place of any that it
 * has; and frees it. `source` is what it came from. */
bool bake_scene(StreamWriter *writer, Gpu *gpu, Scene *scene, const StreamReader *source,
                Report *report, Error *err);
