/* A rounded outline is its edges moved inwards, which the edit's `round` then grows back. */
#include "sculpt/chain.h"

#define BLUNT 0.5 /* a corner is, if the cosine of its turn is more */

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

/* Whether an edge has its ends well on either side of the line of another. Each is two knots. */
static bool straddles(const Knot *line, const Knot *edge)
{
    const double first = turn_at(line[0].at, line[1].at, edge[0].at);
    const double second = turn_at(line[0].at, line[1].at, edge[1].at);
    const Point along = point_sub(line[1].at, line[0].at);
    return first * second < 0 && fmin(fabs(first), fabs(second)) > 1e-9 * point_dot(along, along);
}

/* The stretch of X that an edge covers. */
typedef struct Shadow {
    double min, max;
    const Knot *from;
} Shadow;

/* An outline's edges after a move. */
typedef struct Ring {
    const Point *corners; /* before it */
    size_t count;
    Knot *knots; /* one more than `count`: it ends with its first again */
    Shadow *shadows;
} Ring;

static int compare_shadows(const void *first, const void *second)
{
    const Shadow *a = first, *b = second;
    return (a->min > b->min) - (a->min < b->min);
}

static bool crosses_itself(const Ring *ring)
{
    Shadow *end = ring->shadows;
    for (const Knot *k = ring->knots; k < ring->knots + ring->count; k++)
        *end++ = (Shadow){LESSER(k[0].at.x, k[1].at.x), GREATER(k[0].at.x, k[1].at.x), k};
    qsort(ring->shadows, ring->count, sizeof(Shadow), compare_shadows);
    for (const Shadow *a = ring->shadows; a < end; a++)
        for (const Shadow *b = a + 1; b < end && b->min <= a->max; b++)
            if (straddles(a->from, b->from) && straddles(b->from, a->from))
                return true;
    return false;
}

static Point inward(Point from, Point to)
{
    return point_unit((Point){from.z - to.z, 0, to.x - from.x});
}

/* Says whether the moved edges still make an outline. */
static bool move_inwards(const Ring *ring, double distance)
{
    const Point *corners = ring->corners;
    const size_t count = ring->count;
    Knot *knots = ring->knots;
    for (size_t i = 0; i <= count; i++) {
        const Point corner = corners[i % count];
        const Point before = inward(corners[(i + count - 1) % count], corner);
        const Point after = inward(corner, corners[(i + 1) % count]);
        const double mitre = distance / fmax(1 + point_dot(before, after), 1e-12);
        knots[i] = (Knot){point_add(corner, point_scale(point_add(before, after), mitre)), 0};
    }
    for (size_t i = 0; i < count; i++) {
        const Point edge = point_sub(corners[(i + 1) % count], corners[i]);
        if (point_dot(edge, point_sub(knots[i + 1].at, knots[i].at))
            <= 1e-4 * point_dot(edge, edge))
            return false;
    }
    return !crosses_itself(ring);
}

/* Leaves the ring moved inwards by as much of `round` as fits, and returns that. */
static double move_as_far_as_fits(const Ring *ring, double round)
{
    if (round == 0 || move_inwards(ring, round))
        return round;
    double fits = 0;
    for (int halving = 0; halving < ROUND_HALVINGS; halving++) {
        round /= 2;
        if (move_inwards(ring, fits + round))
            fits += round;
    }
    move_inwards(ring, fits);
    return fits;
}

/* The flag of a piece that starts at a corner; shifted up by one, of a piece that ends there. */
static uint32_t corner_flag(const Point *corners, size_t count, size_t at)
{
    const Point a = corners[(at + count - 1) % count], b = corners[at % count];
    const Point c = corners[(at + 1) % count];
    if (point_dot(inward(a, b), inward(b, c)) > BLUNT)
        return 0;
    return turn_at(a, b, c) < 0 ? PIECE_DENT_BEFORE : PIECE_SPIKE_BEFORE;
}

static void mark_corners(Piece *pieces, size_t piece_count, const Point *corners, size_t count)
{
    size_t edge = 0;
    for (Piece *piece = pieces; piece < pieces + piece_count; piece++) {
        if (piece->span > 1)
            continue;
        piece->flags |=
            corner_flag(corners, count, edge) | corner_flag(corners, count, edge + 1) << 1;
        edge++;
    }
}

bool chain_outline(PosedEdit *posed, Pose *pose, Outline *outline, Error *err)
{
    Point *corners = outline->corners;
    const size_t count = drop_repeats(corners, outline->count);
    const double area = area_of(corners, count);
    if (area < 0)
        reverse(corners, count);
    const Ring ring = {corners, count, memory_array(count + 1, sizeof(Knot), err),
                       memory_array(count, sizeof(Shadow), err)};

    bool ok =
        ring.knots && ring.shadows
        && ((area != 0 && move_inwards(&ring, 0))
            || text_fail(posed->line, err,
                         "the outline crosses itself or has no area; list its points in order"));
    if (ok) {
        double perimeter = 0;
        for (size_t i = 0; i < count; i++)
            perimeter += point_length(point_sub(ring.knots[i + 1].at, ring.knots[i].at));
        outline->half_width = fabs(area) / perimeter;
        /* No convex outline holds a ball wider than twice its area over its perimeter. */
        outline->round = move_as_far_as_fits(&ring, fmin(outline->round, 2 * outline->half_width));
        ok = chain_add(posed, pose, ring.knots, count + 1, err);
    }
    if (ok)
        mark_corners(pose->pieces + posed->edit.first_piece, posed->edit.piece_count, corners,
                     count);
    free(ring.knots);
    free(ring.shadows);
    return ok;
}
