#include "sculpt/fitter.h"

#define EVEN_STRETCH 10 /* under it, a shape may be thickened without growing much in length */

double fit_number(const Fitter *f, const Key *key)
{
    return text_number(f->posed->line, key, f->frame);
}

Point fit_half_size(const Fitter *f)
{
    return point_scale(text_vector(f->posed->line, &key_size, f->frame), 0.5);
}

bool lengths_agree(double a, double b)
{
    return fabs(a - b) <= 1e-9 * a;
}

Point column_lengths(const Affine *map)
{
    return stretch_split(map).lengths;
}

Point singular_values(const Affine *map)
{
    const Affine squared = stretch_squared(*map);
    return column_lengths(&squared);
}

Point fit_absorb(Fitter *f, Point scale)
{
    const Affine rest = affine_scaled(&f->map, (Point){1 / scale.x, 1 / scale.y, 1 / scale.z});
    const Point singular = singular_values(&rest);
    const double least = point_least(singular);
    f->stretch = point_most(singular) / least;
    f->map = affine_scaled(&rest, (Point){1 / least, 1 / least, 1 / least});

    const Affine inverse = affine_inverse(&f->map);
    f->edit->x = point_narrow((Point){inverse.x.x, inverse.y.x, inverse.z.x});
    f->edit->y = point_narrow((Point){inverse.x.y, inverse.y.y, inverse.z.y});
    f->edit->z = point_narrow((Point){inverse.x.z, inverse.y.z, inverse.z.z});
    return point_scale(scale, least);
}

Point fit_absorb_all(Fitter *f)
{
    return fit_absorb(f, column_lengths(&f->map));
}

double fit_absorb_evenly(Fitter *f)
{
    return fit_absorb(f, (Point){1, 1, 1}).x;
}

void fit_set_core(Fitter *f, uint core, Point size, double round, double thinnest)
{
    f->edit->core = core;
    f->edit->size = point_narrow(size);
    f->edit->round = (float)round;
    f->posed->thinnest = f->stretch < EVEN_STRETCH ? (float)thinnest : INFINITY;
}
