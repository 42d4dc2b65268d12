/* Water shows two views: the mirror image of what is above it, and what lies beneath. */
#include "effects/water.h"

#include "effects/effect.h"

extern const Shader shader_water;

static bool outline(Affine *cube, const Encounter encounters[WHENS])
{
    *cube = encounters[NOW].opening->place;
    cube->y = (Point){0, 0, 0};
    return encounters[NOW].camera->at.y > cube->at.y;
}

static Framing framing(const Encounter *e, uint32_t side)
{
    return (Framing){side == WATER_MIRROR ? e->opening->world : e->world->scene->number, .zoom = 1};
}

static Prospect prospect(const Encounter *e, uint32_t side)
{
    const Point at = e->opening->place.at;
    const Affine mirror = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 2 * at.y, 0}};
    return side == WATER_MIRROR
               ? (Prospect){stage_camera_through(e->camera, &mirror), {at, {0, 1, 0}}, 1}
               : (Prospect){*e->camera, {at, {0, -1, 0}}, 1};
}

static size_t describe(void *out, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[INSTANT];
    *(Sheet *)out =
        (Sheet){world_to_own(e->world, &e->opening->place), (float)e->opening->water.waves};
    return sizeof(Sheet);
}

const Effect effect_water = {&shader_water, 2, false, outline, framing, prospect, describe, NULL};
