#include "scene/lamp.h"

/* A halo ends where its lamp would give white matte this radiance, unless it is told. */
static const double FAINT = 0.02;

/* Upright where it can be. From straight above, the top of a cookie is towards -Z. */
static void turn_to(Lamp *lamp, const Affine *groups, Point forward)
{
    lamp->forward = point_unit(forward);
    Point right = point_cross(lamp->forward, point_unit(groups->y));
    if (!(point_length(right) > 1e-9))
        right = point_cross(groups->z, lamp->forward);
    lamp->right = point_unit(right);
    lamp->up = point_cross(lamp->right, lamp->forward);
}

bool lamp_set(Lamp *lamp, const Scene *scene, const Statement *line, double time, int32_t frame,
              Error *err)
{
    const bool spot = line_kind(line) == LINE_SPOT;
    const Affine groups = text_group_placement(line, time);
    const double scale = affine_mean_scale(&groups);
    const Point at = text_vector(line, &key_at, time);
    const Point aim = text_has(line, &scene_key_look)
                          ? point_sub(text_vector(line, &scene_key_look, time), at)
                      : spot ? (Point){0, -1, 0}
                             : (Point){0, 0, -1};
    if (!(scale > 1e-12 && scale < 1e12))
        return text_fail(line, err,
                         "at frame %d the scale is zero, or past the limit of 1e12 either way",
                         frame);
    if (!(point_length(aim) > 0))
        return text_fail(line, err, "at frame %d the %s is at the point that it looks at; move one",
                         frame, line->form->words);

    *lamp = (Lamp){
        .at = affine_apply(&groups, at),
        .colour = point_scale(text_vector(line, &scene_key_color, time),
                              text_number(line, &scene_key_intensity, time)),
        .radius = text_number(line, &scene_key_radius, time) * scale,
        .angle = spot ? text_number(line, &scene_key_angle, time) * (M_PI / 360) : 0,
        .soft = text_number(line, &scene_key_soft, time),
        .cookie = scene_asset(scene, line),
        .mapped = text_number(line, &scene_key_shadow, time) >= 0.5,
        .halo = text_number(line, &scene_key_halo, time),
    };
    lamp->reach = text_has(line, &scene_key_reach)
                      ? text_number(line, &scene_key_reach, time) * scale
                      : sqrt(text_number(line, &scene_key_intensity, time) / FAINT);
    turn_to(lamp, &groups, affine_turn(&groups, aim));
    return true;
}

static double apart(Point a, Point b)
{
    return point_length(point_sub(a, b));
}

static double share_of(double now, double before)
{
    return now == before ? 0 : fabs(now - before) / fmax(now, before);
}

double lamps_change(const Lamp *now, const Lamp *before, size_t count, double scale)
{
    double change = 0, whole = 0;
    for (const Lamp *end = now + count; now < end; now++, before++) {
        const double light = fmax(point_length(now->colour), point_length(before->colour));
        const double turn = apart(now->forward, before->forward) + fabs(now->angle - before->angle);
        const double moved =
            apart(now->at, before->at) / scale + (now->angle > 0 ? turn / now->angle : 0);
        const double hazed = share_of(now->halo, before->halo)
                             + (now->halo > 0 ? share_of(now->reach, before->reach) : 0);
        change += apart(now->colour, before->colour) + light * fmin(moved + hazed, 1);
        whole += light;
    }
    return change > 0 ? change / whole : 0;
}
