/* A stroke is a centripetal Catmull-Rom spline, which cannot loop or make a cusp between two knots
 * (Yuksel, Schaefer and Keyser, 2011), cut into pieces too nearly in line for the joints to show.
 */
#include "sculpt/chain.h"

#define TURN_PER_PIECE (1.5 * M_PI / 180)

enum { PIECES_IN_SPAN = 128 };

static Knot knot_sum(Knot a, double wa, Knot b, double wb)
{
    return (Knot){point_add(point_scale(a.at, wa), point_scale(b.at, wb)),
                  a.radius * wa + b.radius * wb};
}

/* How long the spline takes from one knot to the next. */
static double duration(const Knot *from)
{
    return sqrt(point_length(point_sub(from[1].at, from[0].at)));
}

static Knot mean_velocity(const Knot *from)
{
    const double time = duration(from);
    return knot_sum(from[1], 1 / time, from[0], -1 / time);
}

/* The radius changes by the harmonic mean of its slopes, and so never passes those at the knots. */
static Knot velocity_at(const Knot *knots, size_t count, size_t i)
{
    if (i == 0 || i + 1 == count)
        return mean_velocity(&knots[i == 0 ? 0 : i - 1]);
    const Knot in = mean_velocity(&knots[i - 1]), out = mean_velocity(&knots[i]);
    const double before = duration(&knots[i - 1]), after = duration(&knots[i]);
    Knot velocity = knot_sum(in, after / (before + after), out, before / (before + after));
    velocity.radius =
        in.radius * out.radius > 0 ? 2 * in.radius * out.radius / (in.radius + out.radius) : 0;
    return velocity;
}

/* Writes the knots after knots[i], up to and including the next, and returns how many. */
static size_t cut_span(Knot *out, const Knot *knots, size_t count, size_t i)
{
    /* Hermite's cubic is the chord, plus t (1 - t) ((1 - t) early + t late). */
    const double time = duration(&knots[i]);
    const Knot chord = knot_sum(knots[i + 1], 1, knots[i], -1);
    const Knot early = knot_sum(velocity_at(knots, count, i), time, chord, -1);
    const Knot late = knot_sum(velocity_at(knots, count, i + 1), -time, chord, 1);

    const Point along = point_unit(chord.at);
    double bend = 0; /* the second derivative across the chord, which is largest at an end */
    for (int end = 0; end < 2; end++) {
        const Knot second = knot_sum(early, end ? 2 : -4, late, end ? -4 : 2);
        bend = fmax(bend, point_length(point_cross(second.at, along)) + fabs(second.radius));
    }
    const size_t pieces =
        (size_t)fmin(1 + bend / point_length(chord.at) / TURN_PER_PIECE, PIECES_IN_SPAN);
    for (size_t piece = 1; piece <= pieces; piece++) {
        const double t = (double)piece / (double)pieces;
        *out++ = knot_sum(knot_sum(knots[i], 1, chord, t), 1, knot_sum(early, 1 - t, late, t),
                          t * (1 - t));
    }
    return pieces;
}

static size_t merge_repeats(Knot *knots, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        Knot *last = &knots[kept - 1];
        if (point_length(point_sub(knots[i].at, last->at)) > 0)
            knots[kept++] = knots[i];
        else
            last->radius = fmax(last->radius, knots[i].radius);
    }
    return kept;
}

bool chain_stroke(PosedEdit *posed, Pose *pose, Knot *knots, size_t count, Error *err)
{
    count = merge_repeats(knots, count);
    Knot *fine = memory_array(1 + (count - 1) * PIECES_IN_SPAN, sizeof *fine, err);
    if (!fine)
        return false;
    fine[0] = knots[0];
    size_t fine_count = 1;
    for (size_t i = 0; i + 1 < count; i++)
        fine_count += cut_span(fine + fine_count, knots, count, i);
    const bool ok = chain_add(posed, pose, fine, fine_count, err);
    free(fine);
    return ok;
}
