/* A stroke runs the way in which the surface stays most alike: along folds, limbs and the borders
 * of colours. It stops where the likeness does. On plain surfaces it goes round the form. */
#include "paint/fit.h"

#include "base/memory.h"
#include "brush/noise.h"

/* Dots are unlike if they differ this much: in sRGB, and in normal. */
static const float COLOUR_APART = 0.2f, NORMAL_APART = 1.0f;
/* The pull of the free course, against 1 for a surface that is alike only along a line. */
static const float FREE_PULL = 0.17f;
static const float LEAST_ROOM = 0.4f, SHARPEST_CURVE = 0.7f;
/* Dots within this many spacings of a stroke's axes decide how far it reaches. */
static const float CORRIDOR = 0.45f, SIDE_REACH = 1.0f;

/* A dot in a stroke's own space, in spacings. */
typedef struct Neighbour {
    const Dot *dot;
    vec2 at, tilt;
    float likeness, weight;
} Neighbour;

typedef struct Site {
    uint32_t count;
    Neighbour near[NEAR_LIMIT];
} Site;

static float square(float x)
{
    return x * x;
}

static void survey_site(Site *site, const Dots *dots, const Dot *origin, Tangents plane,
                        float spacing)
{
    Near near;
    dots_near(&near, dots, origin->position, dots->reach);
    site->count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const Dot *other = &dots->at[near.at[i]];
        const vec3 apart = scale3(sub3(other->position, origin->position), 1 / spacing);
        const float facing = dot(other->normal, origin->normal);
        const float side = facing < 0 && other->two_sided ? -1 : 1;
        const vec3 shift = sub3(other->colour, origin->colour);
        const float unlike = dot(shift, shift) / square(COLOUR_APART)
                             + (2 - 2 * facing * side) / square(NORMAL_APART)
                             + square(0.8f * dot(apart, origin->normal));
        site->near[site->count] = (Neighbour){
            other,
            {dot(apart, plane.u), dot(apart, plane.v)},
            {side * dot(other->normal, plane.u), side * dot(other->normal, plane.v)},
            square(maxf(1 - 0.5f * unlike, 0)),
            maxf(1 - dot(apart, apart) / square(FIT_REACH), 0),
        };
        /* The far side of a thin wall says nothing about this one. */
        site->count += facing * side > -0.5f;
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
    vec2 sum = {0, 0};
    float total = 1e-9f;
    for (const Neighbour *n = site->near; n < site->near + site->count; n++) {
        const float weight = n->weight * n->likeness;
        const vec2 way = doubled(n->at);
        sum = vec2(sum.x + weight * way.x, sum.y + weight * way.y);
        total += weight * (square(n->at.x) + square(n->at.y));
    }
    /* A faint axis is mostly the chance of where the dots fell. */
    const float trust = ramp(0, 0.25f, sqrtf(square(sum.x) + square(sum.y)) / total) / total;
    return atan2f(sum.y * trust + FREE_PULL * free.y, sum.x * trust + FREE_PULL * free.x) / 2;
}

static void turn_site(Site *site, float c, float s)
{
    for (Neighbour *n = site->near; n < site->near + site->count; n++) {
        n->at = vec2(c * n->at.x + s * n->at.y, c * n->at.y - s * n->at.x);
        n->tilt = vec2(c * n->tilt.x + s * n->tilt.y, c * n->tilt.y - s * n->tilt.x);
    }
}

/* By least squares: how the normal turns along and across the course. */
static vec2 curve_of(const Site *site)
{
    vec2 turn = {0, 0}, spread = {0.05f, 0.05f};
    for (const Neighbour *n = site->near; n < site->near + site->count; n++) {
        const float w = n->weight * n->likeness;
        turn = vec2(turn.x + w * n->at.x * n->tilt.x, turn.y + w * n->at.y * n->tilt.y);
        spread = vec2(spread.x + w * square(n->at.x), spread.y + w * square(n->at.y));
    }
    return vec2(clampf(turn.x / spread.x, -SHARPEST_CURVE, SHARPEST_CURVE),
                clampf(turn.y / spread.y, -SHARPEST_CURVE, SHARPEST_CURVE));
}

/* How far the surface stays alike in a direction, up to `most`. */
static float room_towards(const Site *site, vec2 way, float most)
{
    float like = 0, unlike = most;
    for (const Neighbour *n = site->near; n < site->near + site->count; n++) {
        const float along = n->at.x * way.x + n->at.y * way.y;
        if (along <= 0 || absf(n->at.x * way.y - n->at.y * way.x) > CORRIDOR)
            continue;
        if (n->likeness > 0.2f)
            like = maxf(like, along);
        else if (along > CORRIDOR / 2)
            unlike = minf(unlike, along);
    }
    return minf(like + CORRIDOR, unlike);
}

static uint32_t halves(vec2 pair)
{
    return float_to_half(pair.x) | float_to_half(pair.y) << 16;
}

/* From near 0 for a stray speck of a scan, to 1 where there is a stroke's worth of surface. */
static float substance_of(const Site *site, float spacing)
{
    float area = 0;
    for (const Neighbour *n = site->near; n < site->near + site->count; n++)
        area += square(n->dot->radius / spacing);
    return clampf(sqrtf(area), 0.05f, 1);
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
    const float substance = substance_of(site, stroke->spacing);
    stroke->room = halves(vec2(substance * maxf((ahead + behind) / (2 * most), LEAST_ROOM),
                               substance * maxf((left + right) / (2 * SIDE_REACH), LEAST_ROOM)));
}

/* A brush picks up wet paint from somewhere near, though less of what is very different. */
static uint32_t dragged_colour(const Site *site, const Dot *origin, uint32_t seed)
{
    if (site->count == 0)
        return origin->material.colour;
    const Neighbour *n = &site->near[random_hash(seed) % site->count];
    const vec3 shift = scale3(sub3(n->dot->colour, origin->colour),
                              mixf(0.45f * square(n->weight), 1, n->likeness));
    return material_pack(add3(origin->colour, shift), 1, 0, 0, 0).colour;
}

static float share_unlike(const Site *site)
{
    float unlike = 0, total = 1e-9f;
    for (const Neighbour *n = site->near; n < site->near + site->count; n++) {
        unlike += square(n->weight * (1 - n->likeness));
        total += square(n->weight);
    }
    return unlike / total;
}

/* How fast the free course turns as it is followed, for each spacing. */
static float free_bend(vec3 place, vec3 step, Tangents own)
{
    const vec2 before = free_course(sub3(place, step), own);
    const vec2 after = free_course(add3(place, step), own);
    return (before.x * after.y - before.y * after.x) / 4 * maxf(before.x + after.x, 0) / 2;
}

float stroke_fit(Stroke *stroke, const Dots *dots, const Dot *origin, float sweep)
{
    const Tangents plane = tangents_of(origin->normal);
    const vec3 place = scale3(origin->position, 1 / sweep);
    Site site;
    survey_site(&site, dots, origin, plane, stroke->spacing);

    const float angle = course_of(&site, free_course(place, plane));
    const float c = cosf(angle), s = sinf(angle);
    const vec3 course = add3(scale3(plane.u, c), scale3(plane.v, s));
    const Tangents own = {course, cross(origin->normal, course)};
    turn_site(&site, c, s);

    const vec2 curve = curve_of(&site);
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
