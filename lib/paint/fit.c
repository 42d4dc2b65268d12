/* A stroke runs the way in which the surface stays most alike: along folds, limbs and the borders
 * of colours. It stops where the likeness does. On plain surfaces it goes round the form. */
#include "paint/fit.h"

#include "base/memory.h"
#include "brush/noise.h"
#include "splat/lanes.h"

/* Dots are unlike if they differ this much: in sRGB, and in normal. */
static const float COLOUR_APART = 0.2f, NORMAL_APART = 1.0f;
/* The pull of the free course, against 1 for a surface that is alike only along a line. */
static const float FREE_PULL = 0.17f;
static const float LEAST_ROOM = 0.4f, SHARPEST_CURVE = 0.7f;
/* Dots within this many spacings of a stroke's axes decide how far it reaches. */
static const float CORRIDOR = 0.45f, SIDE_REACH = 1.0f;

/* LANES dots near a stroke. Lengths are in spacings. */
typedef struct Neighbours {
    Lanes3 apart, normal, shift;          /* of colour */
    float x[LANES], y[LANES];             /* in the stroke's plane */
    float likeness[LANES], weight[LANES]; /* the weight is zero in a lane that is not used */
} Neighbours;

typedef struct Site {
    uint32_t count;
    float area;
    Neighbours near[NEAR_LIMIT / LANES], *end;
} Site;

static float square(float x)
{
    return x * x;
}

static float lanes_sum(const float values[LANES])
{
    float quarters[4] = {0};
    for (int lane = 0; lane < LANES; lane++)
        quarters[lane % 4] += values[lane];
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

static void gather_site(Site *site, const Dots *dots, const Dot *origin, float spacing)
{
    Near near;
    dots_near(&near, dots, origin->position, dots->reach);
    uint32_t count = 0;
    float area = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const Dot *other = &dots->at[near.at[i]];
        const float facing = dot(other->normal, origin->normal);
        /* The far side of a thin wall says nothing about this one. */
        if (facing <= -0.5f && !other->two_sided)
            continue;
        Neighbours *n = &site->near[count / LANES];
        const int lane = (int)(count++ % LANES);
        lane_set(&n->apart, lane, other->position);
        lane_set(&n->normal, lane,
                 other->two_sided && facing < 0 ? scale3(other->normal, -1) : other->normal);
        lane_set(&n->shift, lane, other->colour);
        area += square(other->radius);
    }
    site->count = count;
    site->area = area / square(spacing);
    site->end = site->near + DIVIDE_UP(count, LANES);
    for (int lane = (int)(count % LANES); lane % LANES != 0; lane++) {
        lane_set(&site->end[-1].apart, lane, origin->position);
        lane_set(&site->end[-1].normal, lane, origin->normal);
        lane_set(&site->end[-1].shift, lane, origin->colour);
    }
}

/* Makes the dots relative to the origin. Lanes that are not used then lie on it, and like it. */
static void compare_site(Site *site, Dot origin, float spacing)
{
    for (Neighbours *n = site->near; n < site->end; n++) {
        const int used = (int)site->count - (int)(n - site->near) * LANES;
        FOR_EACH_LANE (lane) {
            const vec3 apart =
                scale3(sub3(lane_get(&n->apart, lane), origin.position), 1 / spacing);
            const vec3 shift = sub3(lane_get(&n->shift, lane), origin.colour);
            const float unlike =
                dot(shift, shift) * (1 / square(COLOUR_APART))
                + (2 - 2 * dot(lane_get(&n->normal, lane), origin.normal)) / square(NORMAL_APART)
                + square(0.8f * dot(apart, origin.normal));
            lane_set(&n->apart, lane, apart);
            lane_set(&n->shift, lane, shift);
            n->likeness[lane] = square(maxf(1 - 0.5f * unlike, 0));
            n->weight[lane] =
                maxf((lane < used ? 1.0f : 0) - dot(apart, apart) * (1 / square(FIT_REACH)), 0);
        }
    }
}

static void project_site(Site *site, Tangents plane)
{
    for (Neighbours *n = site->near; n < site->end; n++) {
        FOR_EACH_LANE (lane) {
            n->x[lane] = dot(lane_get(&n->apart, lane), plane.u);
            n->y[lane] = dot(lane_get(&n->apart, lane), plane.v);
        }
    }
}

/* Directions that have no sense of forwards are added with their angles doubled. */
static vec2 doubled(vec2 d)
{
    return vec2(d.x * d.x - d.y * d.y, 2 * d.x * d.y);
}

/* Level lines about an axis that leans slowly from place to place; doubled, and of unit length. */
static vec2 free_course(vec3 place, Tangents plane)
{
    const vec3 lean = vec3(noise_plane(1, place.x + 0.6f * place.z, place.y),
                           noise_plane(2, place.z, place.x + 0.6f * place.y),
                           noise_plane(3, place.y + 0.6f * place.x, place.z));
    const vec3 up = add3(vec3(0.3f, 1, 0), scale3(lean, 0.55f));
    const vec3 ahead = add3(vec3(0, 0, 0.8f), scale3(lean, 0.3f));
    const vec2 first = doubled(vec2(dot(up, plane.v), -dot(up, plane.u)));
    const vec2 second = doubled(vec2(dot(ahead, plane.v), -dot(ahead, plane.u)));
    const vec2 sum = vec2(first.x + second.x, first.y + second.y);
    const float size = sqrtf(square(sum.x) + square(sum.y)) + 1e-9f;
    return vec2(sum.x / size, sum.y / size);
}

/* The main axis of the like dots, as an angle in the plane. */
static float course_of(const Site *site, vec2 free)
{
    Lanes3 sums = {0};
    for (const Neighbours *n = site->near; n < site->end; n++) {
        FOR_EACH_LANE (lane) {
            const float weight = n->weight[lane] * n->likeness[lane];
            const vec2 way = doubled(vec2(n->x[lane], n->y[lane]));
            sums.x[lane] += weight * way.x;
            sums.y[lane] += weight * way.y;
            sums.z[lane] += weight * (square(n->x[lane]) + square(n->y[lane]));
        }
    }
    const vec2 sum = vec2(lanes_sum(sums.x), lanes_sum(sums.y));
    const float total = lanes_sum(sums.z) + 1e-9f;
    /* A faint axis is mostly the chance of where the dots fell. */
    const float trust = ramp(0, 0.25f, sqrtf(square(sum.x) + square(sum.y)) / total) / total;
    return atan2f(sum.y * trust + FREE_PULL * free.y, sum.x * trust + FREE_PULL * free.x) / 2;
}

/* By least squares: how the normal turns along and across the course. */
static vec2 curve_of(const Site *site, Tangents own)
{
    Lanes3 turn = {0}, spread = {0};
    for (const Neighbours *n = site->near; n < site->end; n++) {
        FOR_EACH_LANE (lane) {
            const float w = n->weight[lane] * n->likeness[lane];
            turn.x[lane] += w * n->x[lane] * dot(lane_get(&n->normal, lane), own.u);
            turn.y[lane] += w * n->y[lane] * dot(lane_get(&n->normal, lane), own.v);
            spread.x[lane] += w * square(n->x[lane]);
            spread.y[lane] += w * square(n->y[lane]);
        }
    }
    return vec2(
        clampf(lanes_sum(turn.x) / (lanes_sum(spread.x) + 0.05f), -SHARPEST_CURVE, SHARPEST_CURVE),
        clampf(lanes_sum(turn.y) / (lanes_sum(spread.y) + 0.05f), -SHARPEST_CURVE, SHARPEST_CURVE));
}

/* How far the surface stays alike in a direction, up to `most`. */
static float room_towards(const Site *site, vec2 way, float most)
{
    float like[LANES] = {0}, unlike[LANES];
    FOR_EACH_LANE (lane)
        unlike[lane] = most;
    for (const Neighbours *n = site->near; n < site->end; n++) {
        FOR_EACH_LANE (lane) {
            const float aside = absf(n->x[lane] * way.y - n->y[lane] * way.x);
            const float ahead = n->x[lane] * way.x + n->y[lane] * way.y;
            const float along = aside > CORRIDOR ? 0 : ahead;
            const float stop = n->likeness[lane] > 0.2f ? 0 : along;
            like[lane] = maxf(like[lane], along - stop);
            unlike[lane] = minf(unlike[lane], stop > CORRIDOR / 2 ? stop : most);
        }
    }
    return minf(lanes_most(like) + CORRIDOR, lanes_least(unlike));
}

static uint32_t halves(vec2 pair)
{
    return float_to_half(pair.x) | float_to_half(pair.y) << 16;
}

/* Centres the stroke in the room that it has. */
static void settle(Stroke *stroke, const Site *site, const Dot *origin, Tangents own, vec2 curve)
{
    const float most = FIT_REACH - 0.2f;
    const float ahead = room_towards(site, vec2(1, 0), most);
    const float behind = room_towards(site, vec2(-1, 0), most);
    const float left = room_towards(site, vec2(0, 1), SIDE_REACH);
    const float right = room_towards(site, vec2(0, -1), SIDE_REACH);
    const vec2 shift = vec2(0.3f * (ahead - behind), 0.3f * (left - right));
    const float drop = (curve.x * square(shift.x) + curve.y * square(shift.y)) / 2;
    const vec3 moved =
        axes_apply((Axes){own.u, own.v, origin->normal}, vec3(shift.x, shift.y, -drop));
    stroke->centre = add3(origin->position, scale3(moved, stroke->spacing));
    /* From near 0 for a stray speck of a scan, to 1 where there is a stroke's worth of surface. */
    const float substance = clampf(sqrtf(site->area), 0.05f, 1);
    stroke->room = halves(vec2(substance * maxf((ahead + behind) / (2 * most), LEAST_ROOM),
                               substance * maxf((left + right) / (2 * SIDE_REACH), LEAST_ROOM)));
}

/* A brush picks up wet paint from somewhere near, though less of what is very different. */
static uint32_t dragged_colour(const Site *site, const Dot *origin, uint32_t seed)
{
    if (site->count == 0)
        return origin->material.colour;
    const uint32_t chosen = random_hash(seed) % site->count;
    const Neighbours *n = &site->near[chosen / LANES];
    const int lane = (int)(chosen % LANES);
    const vec3 shift = scale3(lane_get(&n->shift, lane),
                              mixf(0.45f * square(n->weight[lane]), 1, n->likeness[lane]));
    return material_pack(add3(origin->colour, shift), 1, 0, 0, 0).colour;
}

static float share_unlike(const Site *site)
{
    float unlike[LANES] = {0}, total[LANES] = {0};
    for (const Neighbours *n = site->near; n < site->end; n++) {
        FOR_EACH_LANE (lane) {
            unlike[lane] += square(n->weight[lane] * (1 - n->likeness[lane]));
            total[lane] += square(n->weight[lane]);
        }
    }
    return lanes_sum(unlike) / (lanes_sum(total) + 1e-9f);
}

/* How fast the free course turns as it is followed, for each spacing. */
static float free_bend(vec3 place, vec3 step, Tangents own)
{
    const vec2 before = free_course(sub3(place, step), own);
    const vec2 after = free_course(add3(place, step), own);
    return (before.x * after.y - before.y * after.x) / 4 * maxf(before.x + after.x, 0) / 2;
}

VECTORISED float stroke_fit(Stroke *stroke, const Dots *dots, const Dot *origin, float sweep)
{
    const Tangents plane = tangents_of(origin->normal);
    const vec3 place = scale3(origin->position, 1 / sweep);
    Site site;
    gather_site(&site, dots, origin, stroke->spacing);
    compare_site(&site, *origin, stroke->spacing);
    project_site(&site, plane);

    const float angle = course_of(&site, free_course(place, plane));
    const float c = cosf(angle), s = sinf(angle);
    const vec3 course = add3(scale3(plane.u, c), scale3(plane.v, s));
    const Tangents own = {course, cross(origin->normal, course)};
    project_site(&site, own);

    const vec2 curve = curve_of(&site, own);
    /* If either side may be the outside, it is taken to be the one that bulges. */
    const float outwards = origin->two_sided && curve.x + curve.y < 0 ? -1 : 1;
    settle(stroke, &site, origin, own, curve);
    stroke->normal = normal_pack(scale3(origin->normal, outwards));
    stroke->course = normal_pack(course);
    stroke->curve = halves(vec2(outwards * curve.x, outwards * curve.y));
    stroke->bend = outwards * free_bend(place, scale3(course, stroke->spacing / sweep), own);
    stroke->material = origin->material;
    stroke->dragged = dragged_colour(&site, origin, stroke->seed);
    return share_unlike(&site);
}
