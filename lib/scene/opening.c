#include "scene/opening.h"

#include "base/memory.h"
#include "scene/worlds.h"

const Key opening_key_size = {"size", KEY_LIST, RANGE_POSITIVE, .required = true};
const Key opening_key_exit = {.name = "exit", .type = KEY_VECTOR};
const Key opening_key_turn = {.name = "turn", .type = KEY_NUMBER};
static const Key key_spill = {"glow", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 1};

static const Key key_radius = {"radius", KEY_NUMBER, RANGE_POSITIVE, .fallback = 1};
static const Key key_shine = {"glow", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 3};
static const Key key_dive = {"dive", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_mist = {"mist", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};

const Key *const portal_keys[] = {&opening_key_size, &opening_key_exit, &opening_key_turn,
                                  &key_spill, NULL};
const Key *const orb_keys[] = {&key_radius, &key_dive, &key_mist, &key_shine, NULL};

bool opening_add_line(Scene *scene, const Statement *line, Error *err)
{
    const LineKind kind = line_kind(line);
    const char *name = kind == LINE_WATER ? water_world_name(line) : line->name;
    const Statement *world = name ? text_find(&scene->text, "world", name, line, err) : NULL;
    if (name && !world)
        return false;
    if (kind != LINE_ORB && text_list_size(line, &opening_key_size) != 2)
        return text_fail(line, err, "size takes two numbers here: the width, then the %s",
                         kind == LINE_PORTAL ? "height" : "depth");
    if (scene->opening_count == SCENE_OPENING_LIMIT)
        return text_fail(line, err, "the scene passes the limit of %d portals, orbs and waters",
                         SCENE_OPENING_LIMIT);
    if (!RESERVE(scene->openings, scene->opening_capacity, scene->opening_count + 1, err))
        return false;
    const uint32_t number = world ? scene_asset(scene, world) : scene->number;
    scene->openings[scene->opening_count++] = (SceneOpening){line, number};
    scene->worlds->scenes[number]->in_orb |= kind == LINE_ORB;
    return true;
}

/* The map that keeps shapes, and is most like another. */
static Affine unsheared(const Affine *map)
{
    const double volume = affine_determinant(map), scale = cbrt(fabs(volume));
    const Point y = point_unit(map->y), z = point_unit(point_cross(map->x, y));
    return (Affine){point_scale(point_cross(y, z), scale), point_scale(y, scale),
                    point_scale(z, copysign(scale, volume)), map->at};
}

static Affine sized(const Affine *place, Point half)
{
    return (Affine){point_scale(place->x, half.x), point_scale(place->y, half.y),
                    point_scale(place->z, half.z), place->at};
}

Affine opening_exit(const Statement *line, double time)
{
    const Key *place = text_has(line, &opening_key_exit) ? &opening_key_exit : &key_at;
    return affine_place(text_vector(line, place, time),
                        (Point){0, text_number(line, &opening_key_turn, time), 0},
                        (Point){1, 1, 1});
}

/* The other world is laid out as the portal's group is, with its exit at the portal. */
static void set_portal(Opening *opening, const Statement *line, const Affine *groups,
                       const Affine *its_table, double time)
{
    double size[2];
    text_list(size, line, &opening_key_size, time);
    opening->kind = OPENING_PORTAL;
    opening->glow = text_number(line, &key_spill, time);
    opening->place = sized(&opening->place, (Point){size[0] / 2, size[1] / 2, 1});

    Affine frame = unsheared(groups);
    frame.at = opening->place.at;
    const Affine from_door = affine_inverse(&frame);
    const Affine exit = opening_exit(line, time);
    const Affine through = affine_compose(&exit, &from_door);
    opening->portal.through = affine_compose(its_table, &through);
}

static void set_orb(Opening *opening, const Statement *line, double time)
{
    const double radius = text_number(line, &key_radius, time);
    const Affine round = unsheared(&opening->place);
    opening->kind = OPENING_ORB;
    opening->glow = text_number(line, &key_shine, time);
    opening->place = sized(&round, (Point){radius, radius, radius});
    opening->orb = (Orb){text_number(line, &key_dive, time), text_number(line, &key_mist, time)};
}

bool opening_set(Opening *opening, const Scene *scene, const SceneOpening *source,
                 const Affine *table, double time, int32_t frame, Error *err)
{
    const Statement *line = source->line;
    const Affine own = text_placement(line, time), grouped = text_group_placement(line, time);
    const Affine groups = affine_compose(table, &grouped);
    memset(opening, 0, sizeof *opening);
    opening->world = source->world;

    opening->place = affine_compose(&groups, &own);
    if (!line_scale_is_possible(line, &opening->place, frame, err))
        return false;
    if (line_kind(line) == LINE_PORTAL)
        set_portal(opening, line, &groups,
                   source->world == scene->number ? table : &AFFINE_IDENTITY, time);
    else if (line_kind(line) == LINE_ORB)
        set_orb(opening, line, time);
    else
        water_set(opening, line, &groups, time);
    return line_scale_is_possible(line, &opening->place, frame, err);
}

Point opening_front(const Opening *portal)
{
    const Point normal = point_unit(point_cross(portal->place.x, portal->place.y));
    return point_scale(normal, copysign(1, point_dot(normal, portal->place.z)));
}

double opening_extent(const Opening *opening, Point direction)
{
    const Affine *place = &opening->place;
    const Point own = {point_dot(place->x, direction), point_dot(place->y, direction),
                       point_dot(place->z, direction)};
    return point_dot(place->at, direction)
           + (opening->kind == OPENING_ORB      ? point_length(own)
              : opening->kind == OPENING_PORTAL ? fabs(own.x) + fabs(own.y)
                                                : fabs(own.x) + fabs(own.z));
}
