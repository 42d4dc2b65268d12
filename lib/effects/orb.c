/* An orb shows a whole world, shrunk to fit it, through a fisheye. */
#include "effects/dive.h"
#include "effects/effect.h"
#include "effects/shapes.h"

extern const Shader shader_orb, shader_orb_compose;

/* Glass and mist start to fade at this part of a dive. */
static const double CLEARING = 0.45;

static double dive_of(const Encounter *e)
{
    return e->diving ? e->opening->orb.dive : 0;
}

/* In radii. */
static double distance_to(const Encounter *e)
{
    const Affine *place = &e->opening->place;
    return point_length(point_sub(place->at, e->camera->at)) / point_length(place->y);
}

/* From outside, the square across its middle that hides it. */
static bool outline(Affine *cube, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[NOW];
    const Affine *place = &e->opening->place;
    const double away = distance_to(e);
    *cube = *place;
    if (away > 1.5) {
        const double half = point_length(place->y) * away / sqrt(away * away - 1);
        const Point axis = point_unit(point_sub(place->at, e->camera->at));
        const Point across = point_cross(axis, e->camera->up);
        const Point x = point_length(across) > 1e-6 ? point_unit(across) : e->camera->right;
        *cube = (Affine){
            point_scale(x, half), point_scale(point_cross(axis, x), half), {0, 0, 0}, place->at};
    }
    return true;
}

static Framing framing(const Encounter *e, uint32_t side)
{
    (void)side;
    const double away = distance_to(e), tangent = 1 / sqrt(fmax(away * away - 1, 1e-6));
    return (Framing){e->opening->world, 1, (float)(0.6 * ORB_BULGE * tangent / e->camera->slope),
                     .miniature = dive_of(e) == 0, .arriving = dive_of(e) > CLEARING};
}

/* From 1 to 0, as a dive ends or the camera reaches the glass. */
static double presence_of(const Encounter *e)
{
    return (1 - dive_stage(dive_of(e), CLEARING, DIVE_OVER)) * dive_stage(distance_to(e), 1, 1.6);
}

/* Of the glass, in the world within. It grows without end as the glass fades. */
static double radius_within(const Encounter *e)
{
    return e->inner->survey->extent / ORB_FIT / fmax(presence_of(e), 1e-6);
}

static Prospect prospect(const Encounter *e, uint32_t side)
{
    (void)side;
    const Survey *survey = e->inner->survey;
    const double unit = dive_unit(e->opening, survey),
                 radius = point_length(e->opening->place.y) / unit;
    const Affine own = affine_inverse(&e->opening->place);
    const Affine within = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}, survey->centre};
    const Affine through = affine_compose(&within, &own);
    const Camera carried = stage_camera_through(e->camera, &through);
    const Camera camera =
        dive_within(&carried, &e->inner_stage->camera, survey->centre, dive_of(e));

    /* The world's own fog and ground start at the glass, until the camera is in. */
    const double front = survey->extent / fmax(1 - dive_stage(dive_of(e), 0, DIVE_OVER), 1e-6);
    return (Prospect){
        camera,
        {point_sub(survey->centre, point_scale(camera.forward, front)), camera.forward},
        .unit = unit,
        .reach = radius_within(e),
    };
}

static Fisheye fisheye_of(const Encounter *e)
{
    return (Fisheye){world_point(e->world, e->opening->place.at),
                     (float)point_length(e->opening->place.y), (float)(1 / dive_swell(dive_of(e))),
                     (float)(1 + ORB_BULGE * presence_of(e))};
}

static size_t describe(void *out, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[INSTANT];
    const Survey *survey = e->inner->survey;
    const Ground *ground = &e->inner_stage->ground;
    const double presence = presence_of(e);
    const double floor = ground->kind == GROUND_NONE ? survey->lowest : ground->height;
    *(Glass *)out = (Glass){
        .lenses = {fisheye_of(&encounters[NOW]), fisheye_of(&encounters[BEFORE]), fisheye_of(e)},
        .presence = (float)presence,
        .sky = e->lights->sent.sky,
        .centre = world_point(e->inner, survey->centre),
        .radius = (float)radius_within(e),
        .extent = (float)survey->extent,
        .floor = world_point(e->inner, (Point){0, floor, 0}).y,
        .mist = (float)(e->opening->orb.mist * presence),
        .sea = water_sea_within(e),
    };
    return sizeof(Glass);
}

/* The mist is too thin to repay rays to the sky. */
static uint32_t features(const Encounter *e)
{
    return (e->inner_lights->features & ~(LIGHT_RAYS | LIGHT_SPILLS | LIGHT_ONE_SPILL))
           | LIGHT_MEDIUM;
}

const Effect effect_orb = {
    .shader = &shader_orb,
    .composer = &shader_orb_compose,
    .sides = 1,
    .clear = true,
    .outline = outline,
    .framing = framing,
    .prospect = prospect,
    .describe = describe,
    .features = features,
};
