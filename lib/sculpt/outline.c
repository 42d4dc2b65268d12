/* A rounded outline is its edges moved inwards, which the edit's `round` then grows back. */
#include "sculpt/chain.h"

enum { ROUND_HALVINGS = 10 };

/* Positive if the way from a through b to c turns towards the inside. */
static double turn_at(Point a, Point b, Point c)
{
    return (b.x - a.x) * (c.z - b.z) - (b.z - a.z) * (c.x - b.x);
}

static double area_of(const Point *corners, size_t count)
{
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += turn_at(corners[0], corners[i - 1], corners[i]) / 2;
    return area;
}

static bool are_apart(Point a, Point b)
{
    return point_length(point_sub(a, b)) > 0;
}

/* Drops repeated corners, and returns how many are left. */
static size_t drop_repeats(Point *corners, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (are_apart(corners[i], corners[kept - 1]))
            corners[kept++] = corners[i];
    return kept - (kept > 1 && !are_apart(corners[kept - 1], corners[0]));
}

static void reverse(Point *corners, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const Point first = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = first;
    }
}

/* Whether the edge from c to d has its ends well on either side of the line through a and b. */
static bool straddles(Point a, Point b, Point c, Point d)
{
    const double first = turn_at(a, b, c), second = turn_at(a, b, d);
    const Point edge = point_sub(b, a);
    return first * second < 0 && fmin(fabs(first), fabs(second)) > 1e-9 * point_dot(edge, edge);
}

/* Whether any two of `count` edges cross; `ring` ends with its first knot again. */
static bool crosses_itself(const Knot *ring, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 2; j < count; j++)
            if (straddles(ring[i].at, ring[i + 1].at, ring[j].at, ring[j + 1].at)
                && straddles(ring[j].at, ring[j + 1].at, ring[i].at, ring[i + 1].at))
                return true;
    return false;
}

static Point inward(Point from, Point to)
{
    return point_unit((Point){from.z - to.z, 0, to.x - from.x});
}

/* Fills count + 1 knots, and says whether they still make an outline. */
static bool move_inwards(Knot *ring, const Point *corners, size_t count, double distance)
{
    for (size_t i = 0; i <= count; i++) {
        const Point corner = corners[i % count];
        const Point before = inward(corners[(i + count - 1) % count], corner);
        const Point after = inward(corner, corners[(i + 1) % count]);
        const double mitre = distance / fmax(1 + point_dot(before, after), 1e-12);
        ring[i] = (Knot){point_add(corner, point_scale(point_add(before, after), mitre)), 0};
    }
    for (size_t i = 0; i < count; i++) {
        const Point edge = point_sub(corners[(i + 1) % count], corners[i]);
        if (point_dot(edge, point_sub(ring[i + 1].at, ring[i].at)) <= 1e-4 * point_dot(edge, edge))
            return false;
    }
    return !crosses_itself(ring, count);
}

/* Leaves the ring moved inwards by as much of `round` as fits, and returns that. */
static double move_as_far_as_fits(Knot *ring, const Point *corners, size_t count, double round)
{
    if (round == 0 || move_inwards(ring, corners, count, round))
        return round;
    double fits = 0;
    for (int halving = 0; halving < ROUND_HALVINGS; halving++) {
        round /= 2;
        if (move_inwards(ring, corners, count, fits + round))
            fits += round;
    }
    move_inwards(ring, corners, count, fits);
    return fits;
}

static void mark_dents(Piece *pieces, size_t piece_count, const Point *corners, size_t count)
{
    size_t edge = 0;
    for (Piece *piece = pieces; piece < pieces + piece_count; piece++) {
        if (piece->span > 1)
            continue;
        for (size_t end = 0, at = edge++; end < 2; end++, at++)
            if (turn_at(corners[(at + count - 1) % count], corners[at % count],
                        corners[(at + 1) % count])
                < 0)
                piece->dents |= 1u << end;
    }
}

bool chain_outline(PosedEdit *posed, Pose *pose, Outline *outline, Error *err)
{
    Point *corners = outline->corners;
    const size_t count = drop_repeats(corners, outline->count);
    const double area = area_of(corners, count);
    if (area < 0)
        reverse(corners, count);
    Knot *ring = memory_array(count + 1, sizeof *ring, err);
    if (!ring)
        return false;

    bool ok = (area != 0 && move_inwards(ring, corners, count, 0))
              || text_fail(posed->line, err,
                           "the outline crosses itself or has no area; list its points in order");
    if (ok) {
        double perimeter = 0;
        for (size_t i = 0; i < count; i++)
            perimeter += point_length(point_sub(ring[i + 1].at, ring[i].at));
        outline->half_width = fabs(area) / perimeter;
        /* No convex outline holds a ball wider than twice its area over its perimeter. */
        outline->round = move_as_far_as_fits(ring, corners, count,
                                             fmin(outline->round, 2 * outline->half_width));
        ok = chain_add(posed, pose, ring, count + 1, err);
    }
    if (ok)
        mark_dents(pose->pieces + posed->edit.first_piece, posed->edit.piece_count, corners, count);
    free(ring);
    return ok;
}
