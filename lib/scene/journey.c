#include "scene/journey.h"

#include "base/memory.h"
#include "scene/worlds.h"

enum { CROSSINGS_PER_FRAME = 16 };

/* In widths of a doorway: a camera is put this much further in, so that one which stops just in its
 * plane is before the way back. */
static const double NUDGE = 1e-7;

/* The camera's straight path from one frame to the next. */
typedef struct Step {
    Moment moments[2]; /* of the first scene in the table */
    Point ends[2];
    double done; /* the share of it that is behind */
} Step;

/* Where along a path it passes a portal's square, or 2 if it does not. The ends are in the portal's
 * space, whose own plane counts as behind it. */
static double passing(Point from, Point to, bool inwards)
{
    if ((from.z > 0) != inwards || (to.z > 0) == inwards)
        return 2;
    const double share = from.z / (from.z - to.z);
    const Point at = point_add(from, point_scale(point_sub(to, from), share));
    return fabs(at.x) <= 1 && fabs(at.y) <= 1 ? share : 2;
}

static Affine gate_of(const Stay *stay, const Opening *portal)
{
    const Affine own = affine_inverse(&portal->place);
    return affine_compose(&own, &stay->map);
}

static Stay stay_beyond(const Stay *stay, int32_t index, const Opening *portal)
{
    const Affine *through = &portal->portal.through;
    Stay beyond = {.from = index,
                   .world = portal->world,
                   .map = affine_compose(through, &stay->map),
                   .gate = gate_of(stay, portal)};
    beyond.way_back.kind = OPENING_PORTAL;
    beyond.way_back.world = stay->world;
    beyond.way_back.place = affine_compose(through, &portal->place);
    beyond.way_back.place.z = point_scale(beyond.way_back.place.z, -1);
    beyond.way_back.portal.through = affine_inverse(through);
    const double nudge = NUDGE * point_length(beyond.way_back.place.x);
    beyond.map.at = point_add(beyond.map.at, point_scale(opening_front(&beyond.way_back), nudge));
    return beyond;
}

/* Sets `next` if the rest of the step leaves the last stay, and says where it does; else 2. */
static double next_crossing(Stay *next, const Journey *journey, const Worlds *worlds,
                            const Survey *surveys, const Step *step, Error *err)
{
    const Stay *stay = &journey->stays[journey->count - 1];
    const Scene *scene = worlds->scenes[stay->world];
    double first = stay->from == STAY_AT_HOME
                       ? 2
                       : passing(affine_apply(&stay->gate, step->ends[0]),
                                 affine_apply(&stay->gate, step->ends[1]), false);
    if (first <= 1)
        *next = journey->stays[stay->from];
    for (size_t i = 0; i < scene->opening_count; i++) {
        Opening portal = {0};
        Point ends[2] = {0};
        if (line_kind(scene->openings[i].line) != LINE_PORTAL)
            continue;
        for (int k = 0; k < 2; k++) {
            const Moment moment = stage_moment_in(scene, &step->moments[k]);
            if (!stage_opening(&portal, scene, &surveys[scene->number], i, &moment, err))
                return 2;
            const Affine gate = gate_of(stay, &portal);
            ends[k] = affine_apply(&gate, step->ends[k]);
        }
        const double share = passing(ends[0], ends[1], true);
        if (share > step->done && share < first) {
            first = share;
            *next = stay_beyond(stay, (int32_t)journey->count - 1, &portal);
        }
    }
    return first;
}

static bool add_stay(Journey *journey, Stay stay, int32_t frame, Error *err)
{
    if (!RESERVE(journey->stays, journey->capacity, journey->count + 1, err))
        return false;
    stay.frame = frame;
    journey->stays[journey->count++] = stay;
    return true;
}

static bool take_step(Journey *journey, const Worlds *worlds, const Survey *surveys, Step step,
                      Error *err)
{
    Stay next = {0};
    for (int i = 0; i < CROSSINGS_PER_FRAME; i++) {
        step.done = next_crossing(&next, journey, worlds, surveys, &step, err);
        if (step.done > 1 || !add_stay(journey, next, step.moments[1].frame, err))
            break;
    }
    return !err->failed;
}

static bool has_portals(const Scene *scene)
{
    for (size_t i = 0; i < scene->opening_count; i++)
        if (line_kind(scene->openings[i].line) == LINE_PORTAL)
            return true;
    return false;
}

bool journey_plan(Journey *journey, const Scene *scene, const Survey *surveys, Error *err)
{
    const Scene *first = scene->worlds->scenes[0];
    const Stay home = {.from = STAY_AT_HOME, .world = scene->number, .map = AFFINE_IDENTITY};
    const int32_t last = has_portals(scene) ? scene->last : scene->first;
    Step step = {0};
    for (int32_t frame = scene->first; frame <= last; frame++) {
        step.moments[0] = step.moments[1];
        step.ends[0] = step.ends[1];
        step.moments[1] = stage_moment(first, scene_shot(first, frame), frame, 0);
        const Moment own = stage_moment_in(scene, &step.moments[1]);
        Camera camera;
        if (!stage_camera(&camera, &surveys[scene->number], &own, err))
            return false;
        step.ends[1] = camera.at;
        if (!(frame == own.shot->start ? add_stay(journey, home, frame, err)
                                       : take_step(journey, scene->worlds, surveys, step, err)))
            return false;
    }
    return true;
}

const Stay *journey_stay(const Journey *journey, int32_t frame)
{
    size_t low = 0, high = journey->count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(journey->stays[middle].frame <= frame ? &low : &high) = middle;
    }
    return &journey->stays[low];
}
