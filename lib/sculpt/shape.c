#include "sculpt/shape.h"

#include "sculpt/core.h"
#include "sculpt/fitter.h"

#define LARGEST_LENGTH 1e15
#define LEAST_LENGTH 1e-15

static void fit_ellipsoid(Fitter *f, Point half)
{
    f->map = stretch_squared(affine_scaled(&f->map, half));
    const Stretch split = stretch_split(&f->map);
    const Point size = split.lengths;
    if (lengths_agree(size.x, size.y) && lengths_agree(size.x, size.z)) {
        f->map = split.axes;
        fit_set_core(f, CORE_POINT, (Point){0}, size.x, size.x);
    } else {
        fit_set_core(f, CORE_ELLIPSOID, fit_absorb_all(f), 0, INFINITY);
    }
}

static void fit_box(Fitter *f)
{
    const Point half = point_times(fit_half_size(f), fit_absorb_all(f));
    const double round = fmin(f->round, point_least(half));
    fit_set_core(f, CORE_BOX, point_sub(half, (Point){round, round, round}), round,
                 point_least(half));
}

static void fit_cylinder(Fitter *f)
{
    const double radius = fit_number(f, &key_radius);
    const Point half =
        point_times((Point){radius, fit_number(f, &key_height) / 2, radius}, fit_absorb_all(f));
    const double round = fmin(f->round, point_least(half));
    if (lengths_agree(half.x, half.z))
        fit_set_core(f, CORE_CYLINDER, (Point){half.x - round, half.y - round, 0}, round,
                     point_least(half));
    else
        fit_set_core(f, CORE_OVAL, (Point){half.x, half.y - round, half.z}, round, INFINITY);
}

static void fit_torus(Fitter *f)
{
    const double scale = fit_absorb_evenly(f), tube = fit_number(f, &key_tube) * scale;
    fit_set_core(f, CORE_RING, (Point){fit_number(f, &key_radius) * scale, 0, 0}, tube, tube);
}

static void fit_superellipsoid(Fitter *f)
{
    const Point half = point_times(fit_half_size(f), fit_absorb_all(f));
    fit_set_core(f, CORE_SUPER, half, 0, INFINITY);
    f->edit->power = (float)fit_number(f, &key_power);
    f->stretch *= sqrt(3) * point_most(half) / point_least(half);
}

/* Moving each face inwards by `round` leaves a ridge where the apex was, unless the base is
 * square. */
static void fit_pyramid(Fitter *f)
{
    const Point half = point_times(fit_half_size(f), fit_absorb_all(f));
    const double narrow = fmin(half.x, half.z), height = 2 * half.y;
    const double largest_ball = narrow * height / (narrow + hypot(narrow, height));
    const double round = fmin(f->round, 0.999 * largest_ball);
    const double x = half.x - round * (half.x + hypot(half.x, height)) / height;
    const double z = half.z - round * (half.z + hypot(half.z, height)) / height;
    const double share = fmin(x / half.x, z / half.z); /* of the height, that the core keeps */
    f->edit->ridge = vec2((float)fmax(x - share * half.x, 0), (float)fmax(z - share * half.z, 0));
    f->map.at = affine_apply(&f->map, (Point){0, round + (share - 1) * half.y, 0});
    fit_set_core(f, CORE_PYRAMID, (Point){x, share * half.y, z}, round, largest_ball);
}

static bool fit_core(Fitter *f)
{
    switch (shape_of(f->posed->line)) {
    case SHAPE_SPHERE:
        fit_ellipsoid(f, point_scale((Point){1, 1, 1}, fit_number(f, &key_radius)));
        return true;
    case SHAPE_ELLIPSOID:
        fit_ellipsoid(f, fit_half_size(f));
        return true;
    case SHAPE_BOX:
        fit_box(f);
        return true;
    case SHAPE_CYLINDER:
        fit_cylinder(f);
        return true;
    case SHAPE_TORUS:
        fit_torus(f);
        return true;
    case SHAPE_PYRAMID:
        fit_pyramid(f);
        return true;
    case SHAPE_SUPERELLIPSOID:
        fit_superellipsoid(f);
        return true;
    case SHAPE_CAPSULE:
        return fit_capsule(f);
    case SHAPE_CONE:
        return fit_cone(f);
    case SHAPE_PRISM:
        return fit_prism(f);
    case SHAPE_EXTRUDE:
        return fit_extrude(f);
    default:
        return fit_stroke(f);
    }
}

bool shape_is_flattened(const Affine *map)
{
    return affine_determinant(map) == 0;
}

bool shape_fit(Fit *fit, PosedEdit *posed, Pose *pose, const Affine *map, double frame, Error *err)
{
    Fitter f = {posed, &posed->edit, pose, frame, .map = *map, .stretch = 1, .err = err};
    f.round = fit_number(&f, &key_round);
    if (!fit_core(&f))
        return false;
    posed->centre = f.map.at;

    const Extent about = core_extent(&posed->edit, pose->pieces, &f.map);
    const double centre[3] = {f.map.at.x, f.map.at.y, f.map.at.z};
    double reach = 0, sum = f.stretch;
    for (int axis = 0; axis < 3; axis++) {
        fit->extent.min[axis] = centre[axis] + about.min[axis];
        fit->extent.max[axis] = centre[axis] + about.max[axis];
        reach = GREATER(reach, GREATER(-about.min[axis], about.max[axis]));
        sum += fabs(fit->extent.min[axis]) + fabs(fit->extent.max[axis]);
    }
    fit->stretch = f.stretch;
    posed->reach = (float)reach;
    return (sum < LARGEST_LENGTH && reach > LEAST_LENGTH)
           || text_fail(posed->line, err,
                        "once scaled, this passes the limits of %g to %g units; change its scale",
                        LEAST_LENGTH, LARGEST_LENGTH);
}
