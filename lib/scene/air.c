#include "scene/air.h"

#include "base/memory.h"

static const Key key_shape = {"shape", KEY_WORD, .choices = "everywhere|box|sphere"};
static const Key key_size = {"size", KEY_SCALE, RANGE_POSITIVE, .fallback = 1};
static const Key key_radius = {"radius", KEY_NUMBER, RANGE_POSITIVE, .fallback = 1};
static const Key key_density = {"density", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 0.1};
static const Key key_falloff = {"falloff", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
static const Key key_glow = {"glow", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
static const Key key_forward = {"forward", KEY_NUMBER, RANGE_BETWEEN, -0.9, .max = 0.9};
static const Key key_noise = {"noise", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_wisp = {"wisp", KEY_NUMBER, RANGE_POSITIVE, .fallback = 1};
static const Key key_drift = {.name = "drift", .type = KEY_VECTOR};

static const Key key_from = {"from", KEY_VECTOR, .required = true};
static const Key key_to = {"to", KEY_VECTOR, .required = true};
static const Key key_girth = {"radius", KEY_NUMBER, RANGE_NOT_NEGATIVE, .required = true};

const Key *const fog_keys[] = {&key_shape,       &key_size,    &key_radius, &key_density,
                               &scene_key_color, &key_falloff, &key_glow,   &key_forward,
                               &key_noise,       &key_wisp,    &key_drift,  NULL};
const Key *const occluder_keys[] = {&key_from, &key_to, &key_girth, NULL};

static FogShape shape_of(const Statement *line)
{
    return (FogShape)text_number(line, &key_shape, 0);
}

bool air_add_line(Scene *scene, const Statement *line, Error *err)
{
    const bool fog = line_kind(line) == LINE_FOG;
    if (fog && text_has(line, &key_size) && shape_of(line) != SHAPE_BOX)
        return text_fail(line, err, "only a box of fog has a size; give shape=box");
    if (fog && text_has(line, &key_radius) && shape_of(line) != SHAPE_SPHERE)
        return text_fail(line, err, "only a sphere of fog has a radius; give shape=sphere");
    if (fog && scene->fog_count == SCENE_FOG_LIMIT)
        return text_fail(line, err, "the scene passes the limit of %d fogs", SCENE_FOG_LIMIT);
    if (!fog && scene->air_count - scene->fog_count == SCENE_OCCLUDER_LIMIT)
        return text_fail(line, err, "the scene passes the limit of %d occluders",
                         SCENE_OCCLUDER_LIMIT);
    if (!memory_reserve(&scene->air, &scene->air_capacity, scene->air_count + 1, sizeof(void *),
                        err))
        return false;
    scene->air[scene->air_count++] = line;
    scene->fog_count += fog;
    return true;
}

static Fog fog_of(const Statement *line, const Affine *place, double time)
{
    const double radius = text_number(line, &key_radius, time);
    const Point half = shape_of(line) == SHAPE_BOX
                           ? point_scale(text_vector(line, &key_size, time), 0.5)
                           : (Point){radius, radius, radius};
    return (Fog){
        .place = {point_scale(place->x, half.x), point_scale(place->y, half.y),
                  point_scale(place->z, half.z), place->at},
        .half = half,
        .colour = text_vector(line, &scene_key_color, time),
        .drift = text_vector(line, &key_drift, time),
        .shape = shape_of(line),
        .density = text_number(line, &key_density, time),
        .falloff = text_number(line, &key_falloff, time),
        .glow = text_number(line, &key_glow, time),
        .forward = text_number(line, &key_forward, time),
        .noise = text_number(line, &key_noise, time),
        .wisp = text_number(line, &key_wisp, time),
    };
}

static Occluder occluder_of(const Statement *line, const Affine *place, double time)
{
    return (Occluder){affine_apply(place, text_vector(line, &key_from, time)),
                      affine_apply(place, text_vector(line, &key_to, time)),
                      text_number(line, &key_girth, time) * affine_mean_scale(place)};
}

bool air_set(Air *air, const Scene *scene, const Affine *table, double time, int32_t frame,
             Error *err)
{
    air->fog_count = air->occluder_count = 0;
    if (!RESERVE(air->fogs, air->fog_capacity, scene->fog_count, err)
        || !RESERVE(air->occluders, air->occluder_capacity, scene->air_count - scene->fog_count,
                    err))
        return false;
    for (size_t i = 0; i < scene->air_count; i++) {
        const Statement *line = scene->air[i];
        const Affine grouped = line_placement(line, time);
        Affine place = affine_compose(table, &grouped);
        if (line_kind(line) == LINE_FOG) {
            air->fogs[air->fog_count] = fog_of(line, &place, time);
            place = air->fogs[air->fog_count++].place;
        } else {
            air->occluders[air->occluder_count++] = occluder_of(line, &place, time);
        }
        if (!line_scale_is_possible(line, &place, frame, err))
            return false;
    }
    return true;
}

double fog_extent(const Fog *fog, Point direction)
{
    const Point own = {point_dot(fog->place.x, direction), point_dot(fog->place.y, direction),
                       point_dot(fog->place.z, direction)};
    return point_dot(fog->place.at, direction)
           + (fog->shape == SHAPE_BOX      ? fabs(own.x) + fabs(own.y) + fabs(own.z)
              : fog->shape == SHAPE_SPHERE ? point_length(own)
                                           : -INFINITY);
}

void air_hold_fog(Air *air, const Air *held)
{
    for (size_t i = 0; i < held->fog_count; i++)
        air->fogs[i] = held->fogs[i];
}

bool air_equals(const Air *a, const Air *b)
{
    return SAME_BYTES(a->fogs, b->fogs, a->fog_count)
           && SAME_BYTES(a->occluders, b->occluders, a->occluder_count);
}

void air_free(Air *air)
{
    free(air->fogs);
    free(air->occluders);
    *air = (Air){0};
}
