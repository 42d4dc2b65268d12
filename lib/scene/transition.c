#include "scene/transition.h"

static const Key key_cloak = {"cloak", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_haze = {"haze", KEY_NUMBER, RANGE_BETWEEN, 0, 8, .fallback = 1};
static const Key key_dissolve = {"dissolve", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_into = {.name = "into", .type = KEY_VECTOR};
static const Key key_sweep = {.name = "sweep", .type = KEY_VECTOR};
static const Key key_spark = {.name = "spark", .type = KEY_COLOUR};

const Key *const transition_keys[] = {&key_cloak, &key_haze,  &key_dissolve, &key_into,
                                      &key_sweep, &key_spark, NULL};

static const Point DOWN = {0, -1, 0};
static const Point ICE = {0.1, 0.55, 1}, EMBER = {1, 0.36, 0.04};

bool transition_is_given(const Statement *instance)
{
    return text_has(instance, &key_cloak) || text_has(instance, &key_dissolve);
}

bool transition_wavers(const Statement *instance)
{
    return text_number(instance, &key_cloak, 0) > 0;
}

bool transition_set(Transition *transition, const Scene *scene, const Statement *instance,
                    const Affine *around, double time, Error *err)
{
    *transition = (Transition){0};
    if (!transition_is_given(instance))
        return true;
    const double cloak = text_number(instance, &key_cloak, time),
                 dissolve = text_number(instance, &key_dissolve, time);
    const Point sweep = text_has(instance, &key_sweep)
                            ? affine_turn(around, text_vector(instance, &key_sweep, time))
                            : DOWN;
    if (!(point_length(sweep) > 0))
        return text_fail(instance, err, "sweep is zero; give a direction, such as 0,-1,0");
    if (cloak > 0 || dissolve > 0)
        *transition = (Transition){
            .cloak = cloak,
            .dissolve = dissolve,
            .haze = text_number(instance, &key_haze, time),
            .seconds = cloak > 0 ? time / scene_fps(scene) : 0,
            .aimed = text_has(instance, &key_into),
            .into = affine_apply(around, text_vector(instance, &key_into, time)),
            .sweep = point_unit(sweep),
            .spark = line_vector_or(instance, &key_spark, time,
                                    text_has(instance, &key_cloak) ? ICE : EMBER),
        };
    return true;
}
