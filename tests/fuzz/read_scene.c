/* Fuzzes a scene's text, as far as the cameras, lights and placements that shaders are given. */
#include "fuzz.h"
#include "scene/scene.h"

bool fuzz_read(Input *in, Error *err)
{
    Scene scene = {0};
    const bool ok = scene_from_text(&scene, in, err) && fuzz_rehearse(&scene, err);
    scene_free(&scene);
    return ok;
}
