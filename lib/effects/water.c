/* Water shows two views: the mirror image of the camera's side of it, and what lies beyond. */
#include "effects/effect.h"

extern const Shader shader_water;

/* Waves of this height, and the usual blur, hide the pixels of a view that has this zoom. */
static const double CHOPPY = 0.5, COARSE = 0.5;

/* Bottomless water returns this share of the sky's light, and of a sun's on it, times its colour.
 */
static const float SKY_RETURNED = 0.5f, SUN_RETURNED = 0.15f;

/* But for its suns, a panorama is at most this many times as bright as its mean. */
static const float SUNLESS_SKY = 8;

/* 1 above, or -1 below. */
static double side_of(const Encounter *e)
{
    return e->camera->at.y >= e->opening->place.at.y ? 1 : -1;
}

/* Other water shows no undersides, or two sheets would mirror each other without end. */
static bool outline(Affine *cube, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[NOW];
    *cube = e->opening->place;
    cube->y = (Point){0, 0, 0};
    return side_of(e) > 0 || fabs(e->clip->normal.y) < 1;
}

static bool hides_anything(const Encounter *e)
{
    const Box all = e->world->all.box;
    const float level = world_point(e->world, e->opening->place.at).y;
    return (!box_is_empty(all) && all.min.y < level) || e->stage->ground.kind != GROUND_NONE
           || e->stage->air.fog_count > 0 || e->stage->opening_count > 1;
}

static float zoom_under(double blur)
{
    return (float)(1 - (1 - COARSE) * fmin(blur, 1));
}

static Framing framing(const Encounter *e, uint32_t side)
{
    const Water *water = &e->opening->water;
    const uint32_t own = e->world->scene->number;
    if (side == WATER_MIRROR)
        return (Framing){side_of(e) > 0 ? e->opening->world : own,
                         .zoom = zoom_under(water->waves / CHOPPY)};
    const bool wanted = water->mirror < 1 && (side_of(e) < 0 || hides_anything(e));
    return (Framing){own, .zoom = wanted ? zoom_under(water->blur) : 0};
}

static Prospect prospect(const Encounter *e, uint32_t side)
{
    const Point at = e->opening->place.at, near = {0, side_of(e), 0};
    if (side == WATER_BEYOND)
        return (Prospect){*e->camera, {at, point_scale(near, -1)}, .unit = 1};
    const Affine mirror = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 2 * at.y, 0}};
    const Affine *through = near.y > 0 ? &e->opening->water.through : &AFFINE_IDENTITY;
    const Affine both = affine_compose(through, &mirror);
    return (Prospect){
        stage_camera_through(e->camera, &both), {affine_apply(through, at), near}, .unit = 1};
}

static vec3 light_returned(const Lighting *lighting)
{
    vec3 light = scale3(lighting->sky.above, SKY_RETURNED);
    for (const Sun *sun = lighting->suns; sun < lighting->suns + lighting->sun_count; sun++)
        light = add3(light, scale3(sun->colour, SUN_RETURNED * maxf(-sun->axes.z.y, 0)));
    return light;
}

/* The colour that it returns most of fades by half over its clarity, and the others sooner. */
static vec3 absorption(const Water *water)
{
    const vec3 c = add3(point_narrow(water->colour), vec3(1e-3f, 1e-3f, 1e-3f));
    const float most = 2 * maxf(c.x, maxf(c.y, c.z));
    return scale3(vec3(logf(most / c.x), logf(most / c.y), logf(most / c.z)),
                  (float)(1 / water->clarity));
}

Sea water_sea_within(const Encounter *e)
{
    const Stage *stage = e->inner_stage;
    Sea sea = {.level = -NEVER};
    for (const Opening *o = stage->openings; o < stage->openings + stage->opening_count; o++) {
        const float level = world_point(e->inner, o->place.at).y;
        if (water_is_sea(o, e->inner->survey) && level > sea.level)
            sea =
                (Sea){level, absorption(&o->water),
                      mul3(point_narrow(o->water.colour), light_returned(&e->inner_lights->sent))};
    }
    return sea;
}

/* The suns that are found in a panorama glint, and must not be mirrored as well. */
static float brightest_sky(const Encounter *e)
{
    const Lighting *lighting = &e->lights->sent;
    return e->inner == e->world && panorama_image(e->world->scene) && lighting->sun_count > 0
               ? SUNLESS_SKY * length(lighting->sky.above)
               : NEVER;
}

static size_t describe(void *out, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[INSTANT];
    const Water *water = &e->opening->water;
    const vec3 colour = point_narrow(water->colour);
    *(Sheet *)out = (Sheet){
        .shore = e->shore->map,
        .to_own = world_to_own(e->world, &e->opening->place),
        .to_waves = shore_to_waves(e->opening, e->world),
        .side = (float)side_of(e),
        .beats = (float)water->clock.beats,
        .lap = (float)water->clock.lap,
        .pace = (float)water->clock.pace,
        .waves = (float)water->waves,
        .lapping = (float)water->shore,
        .rain = (float)water->rain,
        .drops = (float)(water->wavelength / water->drop),
        .mirror = (float)water->mirror,
        .blur = (float)water->blur,
        .brightest = brightest_sky(e),
        .colour = colour,
        .absorbed = side_of(e) > 0 ? absorption(water) : vec3(0, 0, 0),
        .glow = scale3(colour, (float)water->glow),
        .deep = mul3(colour, light_returned(&e->lights->sent)),
    };
    return sizeof(Sheet);
}

static uint32_t variant(const Encounter *e)
{
    const Water *water = &e->opening->water;
    const double stir = water->waves / CHOPPY + water->rain;
    return stir + (double)e->stage->ripple_count == 0 ? WATER_FLAT : stir >= 0.5 ? WATER_CHOPPY : 0;
}

const Effect effect_water = {
    .shader = &shader_water,
    .sides = 2,
    .outline = outline,
    .framing = framing,
    .prospect = prospect,
    .describe = describe,
    .variant = variant,
};
