/* A portal shows another world as if that lay behind it. */
#include "effects/effect.h"
#include "effects/shapes.h"

extern const Shader shader_portal;

/* How far a sample's eye may be from its picture's, as the portal sees it. */
static double wandering(const Encounter encounters[WHENS])
{
    const Encounter *now = &encounters[NOW], *before = &encounters[BEFORE];
    const Point moved = point_sub(point_sub(now->camera->at, before->camera->at),
                                  point_sub(now->opening->place.at, before->opening->place.at));
    return now->camera->aperture + now->camera->shutter * point_length(moved);
}

static bool outline(Affine *cube, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[NOW];
    const Point front = opening_front(e->opening);
    *cube = e->opening->place;
    const double height = point_dot(front, point_sub(e->camera->at, cube->at));
    const double near = 2 * wandering(encounters) + 1e-5 * point_length(cube->x);
    cube->z = point_scale(front, height < near ? 2 * near : 0);
    return height > 0;
}

static Framing framing(const Encounter *e, uint32_t side)
{
    (void)side;
    return (Framing){e->opening->world, .zoom = 1};
}

static Prospect prospect(const Encounter *e, uint32_t side)
{
    (void)side;
    const Affine *through = &e->opening->portal.through;
    const double scale = point_length(through->y);
    return (Prospect){
        stage_camera_through(e->camera, through),
        {affine_apply(through, e->opening->place.at),
         point_scale(affine_turn(through, opening_front(e->opening)), -1 / scale)},
        .unit = 1 / scale,
        .door = affine_compose(through, &e->opening->place),
    };
}

static size_t describe(void *out, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[INSTANT];
    const Affine *place = &e->opening->place;
    const double lead = wandering(encounters) + 1e-5 * point_length(place->x);
    *(Doorway *)out = (Doorway){world_to_own(e->world, place),
                                (float)(lead / point_dot(opening_front(e->opening), place->z))};
    return sizeof(Doorway);
}

const Effect effect_portal = {
    .shader = &shader_portal,
    .sides = 1,
    .clear = true,
    .outline = outline,
    .framing = framing,
    .prospect = prospect,
    .describe = describe,
};
