/* The shapes that become strokes and outlines. */
#include "sculpt/chain.h"
#include "sculpt/fitter.h"

/* Moves the edit's centre to the first knot, so that floats hold the rest well. */
static bool fit_stroke_knots(Fitter *f, Knot *knots, size_t count)
{
    f->map.at = affine_apply(&f->map, knots[0].at);
    const double scale = fit_absorb_evenly(f);
    double widest = 0;
    for (size_t i = count; i-- > 0;) {
        knots[i].at = point_scale(point_sub(knots[i].at, knots[0].at), scale);
        knots[i].radius *= scale;
        widest = GREATER(widest, knots[i].radius);
    }
    if (widest == 0)
        return text_fail(f->posed->line, f->err, "radius is zero all along; give it some width");
    fit_set_core(f, CORE_STROKE, (Point){0}, 0, widest);
    return chain_stroke(f->posed, f->pose, knots, count, f->err);
}

bool fit_stroke(Fitter *f)
{
    const Statement *line = f->posed->line;
    const size_t count = text_list_size(line, &key_points) / 3;
    const bool varies = text_list_size(line, &key_radii) > 1;
    double *numbers = memory_array(4 * count, sizeof *numbers, f->err);
    Knot *knots = memory_array(count, sizeof *knots, f->err);
    bool ok = numbers && knots;
    if (ok) {
        double *radii = numbers + 3 * count;
        text_list(numbers, line, &key_points, f->frame);
        text_list(radii, line, &key_radii, f->frame);
        for (size_t i = 0; i < count; i++)
            knots[i] = (Knot){{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]},
                              radii[varies ? i : 0]};
        ok = fit_stroke_knots(f, knots, count);
    }
    free(knots);
    free(numbers);
    return ok;
}

bool fit_capsule(Fitter *f)
{
    const double radius = fit_number(f, &key_radius);
    Knot ends[2] = {{text_vector(f->posed->line, &key_from, f->frame), radius},
                    {text_vector(f->posed->line, &key_to, f->frame), radius}};
    const Point singular = singular_values(&f->map);
    if (!lengths_agree(point_most(singular), point_least(singular)))
        return fit_stroke_knots(f, ends, 2);

    const Point axis = affine_turn(&f->map, point_sub(ends[1].at, ends[0].at));
    const double span = point_length(axis), round = radius * singular.x;
    const Point from = affine_apply(&f->map, ends[0].at);
    f->map = AFFINE_IDENTITY;
    f->map.at = from;
    f->edit->x = span > 0 ? point_narrow(point_scale(axis, 1 / span)) : vec3(1, 0, 0);
    fit_set_core(f, CORE_SEGMENT, (Point){span, 0, 0}, round, round);
    return true;
}

bool fit_cone(Fitter *f)
{
    const Point lengths = column_lengths(&f->map);
    const double across = fmin(lengths.x, lengths.z);
    const Point scale = fit_absorb(f, (Point){across, lengths.y, across});
    const double base = fit_number(f, &key_radius) * scale.x,
                 top = fit_number(f, &key_top) * scale.x;
    const double half = fit_number(f, &key_height) / 2 * scale.y;
    Point corners[] = {{-base, 0, -half}, {base, 0, -half}, {top, 0, half}, {-top, 0, half}};
    Outline outline = {.corners = corners, .count = COUNT_OF(corners), .round = f->round};
    if (!chain_outline(f->posed, f->pose, &outline, f->err))
        return false;
    fit_set_core(f, CORE_LATHE, (Point){0}, outline.round, fmin(half, outline.half_width));
    return true;
}

/* Moves the edit's centre to the first corner, as fit_stroke_knots() does. */
static bool fit_extruded(Fitter *f, Point *corners, size_t count)
{
    f->map.at = affine_apply(&f->map, corners[0]);
    const Point scale = fit_absorb_all(f);
    const double half = fit_number(f, &key_height) / 2 * scale.y;
    for (size_t i = count; i-- > 0;)
        corners[i] = point_times(point_sub(corners[i], corners[0]), scale);
    Outline outline = {.corners = corners, .count = count, .round = fmin(f->round, half)};
    if (!chain_outline(f->posed, f->pose, &outline, f->err))
        return false;
    fit_set_core(f, CORE_EXTRUDE, (Point){0, half - outline.round, 0}, outline.round,
                 fmin(half, outline.half_width));
    return true;
}

bool fit_prism(Fitter *f)
{
    const size_t sides = (size_t)(fit_number(f, &key_sides) + 0.5);
    const double radius = fit_number(f, &key_radius);
    Point *corners = memory_array(sides, sizeof *corners, f->err);
    for (size_t i = 0; corners && i < sides; i++) {
        const double angle = 2 * M_PI * (double)i / (double)sides;
        corners[i] = (Point){radius * cos(angle), 0, radius * sin(angle)};
    }
    const bool ok = corners && fit_extruded(f, corners, sides);
    free(corners);
    return ok;
}

bool fit_extrude(Fitter *f)
{
    const size_t count = text_list_size(f->posed->line, &key_points) / 2;
    double *numbers = memory_array(2 * count, sizeof *numbers, f->err);
    Point *corners = memory_array(count, sizeof *corners, f->err);
    bool ok = numbers && corners;
    if (ok) {
        text_list(numbers, f->posed->line, &key_points, f->frame);
        for (size_t i = 0; i < count; i++)
            corners[i] = (Point){numbers[2 * i], 0, numbers[2 * i + 1]};
        ok = fit_extruded(f, corners, count);
    }
    free(corners);
    free(numbers);
    return ok;
}
