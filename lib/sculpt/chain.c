#include "sculpt/chain.h"

enum { UNBOUNDED_RUN = 4 }; /* so few leaves cost less than the tests that might skip them */

static Piece leaf_between(const Knot *a, const Knot *b)
{
    const Point chord = point_sub(b->at, a->at);
    const double span = point_length(chord), gain = b->radius - a->radius;
    if (fabs(gain) >= 0.9999 * span) { /* one end's ball holds the other's */
        const Knot *wider = gain > 0 ? b : a;
        return (Piece){point_narrow(wider->at), (float)wider->radius, {1, 0, 0}, .span = 1};
    }
    return (Piece){
        point_narrow(a->at), (float)a->radius,     point_narrow(point_scale(chord, 1 / span)),
        (float)span,         (float)(gain / span), .span = 1};
}

static Piece box_about(const Knot *knots, size_t last)
{
    const vec3 first = point_narrow(knots->at);
    Piece box = {.start = first, .along = first, .flags = PIECE_BOX};
    for (size_t i = 0; i <= last; i++) {
        box.start = min3(box.start, point_narrow(knots[i].at));
        box.along = max3(box.along, point_narrow(knots[i].at));
        box.radius = maxf(box.radius, (float)knots[i].radius);
    }
    box.along = sub3(box.along, box.start);
    return box;
}

/* One sweep from the first knot to the last, unless the knots stray too far for that to say much.
 */
static Piece summary_of(const Knot *knots, size_t last)
{
    Piece sweep = leaf_between(&knots[0], &knots[last]);
    const Point along = point_from(sweep.along);
    for (size_t i = 0; i <= last; i++) {
        const Point offset = point_sub(knots[i].at, point_from(sweep.start));
        const double t = point_dot(offset, along), held = LESSER(GREATER(t, 0), sweep.run);
        const double stray = point_length(point_sub(offset, point_scale(along, held)));
        const double swell = fabs(knots[i].radius - sweep.radius - sweep.slope * t);
        sweep.slack = maxf(sweep.slack, (float)(stray + swell + fabs(sweep.slope * (t - held))));
    }
    return sweep.slack < sweep.run / 4 ? sweep : box_about(knots, last);
}

/* Returns the end of what it wrote: at most two pieces a leaf. */
static Piece *write_tree(Piece *out, const Knot *knots, size_t leaves)
{
    if (leaves <= UNBOUNDED_RUN) {
        for (size_t i = 0; i < leaves; i++)
            *out++ = leaf_between(&knots[i], &knots[i + 1]);
        return out;
    }
    Piece *end = out;
    for (int half = 0; half < 2; half++) {
        const Knot *part = half ? knots + leaves / 2 : knots;
        const size_t count = half ? leaves - leaves / 2 : leaves / 2;
        Piece *bound = end;
        end = write_tree(bound + 1, part, count);
        *bound = summary_of(part, count);
        bound->span = (uint32_t)(end - bound);
    }
    return end;
}

bool chain_add(PosedEdit *posed, Pose *pose, const Knot *knots, size_t count, Error *err)
{
    if (pose->piece_count + 2 * count > POSE_PIECES_LIMIT)
        return text_fail(posed->line, err,
                         "strokes and outlines pass the limit of %d straight pieces; use fewer",
                         POSE_PIECES_LIMIT);
    if (!RESERVE(pose->pieces, pose->piece_capacity, pose->piece_count + 2 * count, err))
        return false;
    Piece *first = pose->pieces + pose->piece_count;
    const Knot ball[2] = {knots[0], knots[0]};
    const Piece *end = count > 1 ? write_tree(first, knots, count - 1) : write_tree(first, ball, 1);
    posed->edit.first_piece = (uint32_t)pose->piece_count;
    posed->edit.piece_count = (uint32_t)(end - first);
    pose->piece_count += posed->edit.piece_count;
    return true;
}
