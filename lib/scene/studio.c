#include "scene/studio.h"

/* A large, warm key from high on the left, and a cool rim from behind on the right. Directions
 * are to the camera's right, upwards, and back towards the camera. */
static const Light rig[STUDIO_LIGHTS] = {
    {.direction = {-0.60, 0.58, 0.55}, .colour = {1.08, 0.99, 0.87}, .size = 14},
    {.direction = {0.74, 0.32, -0.62}, .colour = {0.52, 0.62, 0.80}, .size = 20},
};

/* Seen from above, that key would stand overhead and flatten the ground; this one rakes it. */
static const Point key_over_site = {-0.84, 0.32, 0.42};

static const Sky fill = {
    .up = {0, 1, 0},
    .above = {0.42, 0.46, 0.53},
    .below = {0.22, 0.20, 0.175},
    .bounce = 0.6,
    .studio = 1,
};

void studio_light(Stage *stage, const Camera *camera, bool is_site)
{
    const Affine frame = {camera->right, camera->up, point_scale(camera->forward, -1), {0, 0, 0}};
    stage->sky = fill;
    stage->light_count = STUDIO_LIGHTS;
    for (size_t i = 0; i < STUDIO_LIGHTS; i++) {
        stage->lights[i] = rig[i];
        const Point direction = is_site && i == 0 ? key_over_site : rig[i].direction;
        stage->lights[i].direction = point_unit(affine_turn(&frame, direction));
    }
}
