#include "effects/dive.h"

/* The camera outside has turned to the orb by this much of the dive, and ends this many radii from
 * its centre. */
static const double TURNED = 0.6, CLOSEST = 0.9;
/* The camera within starts to go its own way here. */
static const double PARTING = 0.25;
/* Half-way, the middle of the glass magnifies by this much more. */
static const double SWELL = 0.55;

const Opening *dive_target(const Stage *stage)
{
    const Opening *target = NULL;
    for (const Opening *o = stage->openings; o < stage->openings + stage->opening_count; o++)
        if (o->kind == OPENING_ORB && o->orb.dive > (target ? target->orb.dive : 0))
            target = o;
    return target;
}

double dive_stage(double dive, double from, double to)
{
    const double t = fmin(fmax((dive - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

double dive_swell(double dive)
{
    return 1 + SWELL * sin(M_PI * dive_stage(dive, 0, DIVE_OVER));
}

static double geometric(double from, double to, double share)
{
    return from * pow(to / from, share);
}

static Point turned_about(Point v, Point axis, double angle)
{
    return point_add(
        point_add(point_scale(v, cos(angle)), point_scale(point_cross(axis, v), sin(angle))),
        point_scale(axis, point_dot(axis, v) * (1 - cos(angle))));
}

static void turn(Camera *camera, Point axis, double angle)
{
    camera->right = turned_about(camera->right, axis, angle);
    camera->up = turned_about(camera->up, axis, angle);
    camera->forward = turned_about(camera->forward, axis, angle);
}

/* The angle about a unit axis from one vector to another, both seen along it. */
static double angle_about(Point axis, Point from, Point to)
{
    return atan2(point_dot(axis, point_cross(from, to)),
                 point_dot(from, to) - point_dot(from, axis) * point_dot(to, axis));
}

/* Turns it by a share of the shortest turn that brings `from` to `to`. */
static void turn_along(Camera *camera, Point from, Point to, double share)
{
    const Point across = point_cross(from, to);
    const Point axis = point_length(across) > 1e-12 * point_length(from) * point_length(to)
                           ? point_unit(across)
                           : camera->up;
    turn(camera, axis, share * angle_about(axis, from, to));
}

Camera dive_outside(const Camera *camera, const Opening *orb)
{
    const Point towards = point_sub(orb->place.at, camera->at);
    const double radius = point_length(orb->place.y), away = point_length(towards);
    if (away <= CLOSEST * radius)
        return *camera;
    const double left = geometric(away, CLOSEST * radius, dive_stage(orb->orb.dive, 0, DIVE_OVER));
    const double turned = dive_stage(orb->orb.dive, 0, TURNED);
    Camera out = *camera;
    out.at = point_sub(orb->place.at, point_scale(towards, left / away));
    out.focus = geometric(camera->focus, away, turned) * left / away;
    out.aperture *= left / away;
    turn_along(&out, camera->forward, towards, turned);
    return out;
}

/* Where a point lies along a camera's right, up and forward. */
static Point seen_by(const Camera *camera, Point point)
{
    const Point apart = point_sub(point, camera->at);
    return (Point){point_dot(apart, camera->right), point_dot(apart, camera->up),
                   point_dot(apart, camera->forward)};
}

/* It swings round about the upright first, which keeps the horizon level; then tilts; then rolls.
 */
static void turn_towards(Camera *camera, const Camera *goal, double share)
{
    const Point upright = {0, 1, 0};
    const double swing = angle_about(upright, camera->right, goal->right);
    Camera whole = *camera;
    turn(&whole, upright, swing);
    const Point swung = whole.forward;
    turn_along(&whole, swung, goal->forward, 1);
    const double roll = angle_about(goal->forward, whole.up, goal->up);

    turn(camera, camera->forward, share * roll);
    turn_along(camera, camera->forward, turned_about(goal->forward, upright, -swing), share);
    turn(camera, upright, share * swing);
}

/* The camera outside goes on to the glass, but this one must not pass the size that it will end on,
 * and then back off. */
static Point held_back(Point centre, double least, double dive)
{
    const double away = fmax(point_length(centre), 1e-9 * least), ratio = least / away;
    return point_scale(centre, pow(1 + pow(ratio, 4), dive_stage(dive, 0, TURNED) / 4));
}

Camera dive_within(const Camera *carried, const Camera *own, Point centre, double dive)
{
    const double share = dive_stage(dive, PARTING, DIVE_OVER);
    Camera out = *carried;
    turn_towards(&out, own, share);
    const Point to = point_scale(seen_by(own, centre), dive_swell(dive));
    const Point from =
        held_back(seen_by(carried, centre), point_length(to) * own->slope / carried->slope, dive);
    const Point between = point_add(from, point_scale(point_sub(to, from), share));
    const Affine axes = {out.right, out.up, out.forward, {0, 0, 0}};
    out.at = point_sub(centre, affine_turn(&axes, between));
    out.slope = geometric(carried->slope, own->slope, share);
    out.focus = geometric(carried->focus, own->focus, share);
    out.aperture += (own->aperture - carried->aperture) * share;
    return out;
}
