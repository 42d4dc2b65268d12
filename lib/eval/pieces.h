/* The field of a stroke or an outline, from its trees of pieces. Shared by C and GLSL. */
#ifndef IMPASTO_PIECES_H
#define IMPASTO_PIECES_H

#include "eval/list.h"
#include "eval/sample.h"

#define SHORT_CHAIN 8u      /* pieces, too few to be worth a first guess at the nearest */
#define RIVAL_REACH 1.1f    /* a leaf that is more than this behind the nearest makes no crease */
#define STROKE_SLACK 0.015f /* in voxels: a piece of a stroke that is as true serves as a leaf */

LANED Sample swept_ball(real3 p, Piece piece)
{
    const real3 offset = minus(p, spread3(piece.start));
    const real3 along = spread3(piece.along);
    real t = inner(offset, along);
    if (piece.slope != 0.0f)
        t += norm(stepped(offset, along, -t))
             * (piece.slope / sqrtf(1.0f - piece.slope * piece.slope));
    t = between(t, 0.0f, piece.run);
    Sample s = radial(stepped(offset, along, -t));
    s.distance -= piece.radius + piece.slope * t;
    return s;
}

/* One edge of an outline: the distance from it without a sign, but the outward gradient. */
STRUCT(Wall)
{
    Sample field;
    real side; /* -1 inside the outline, if this edge is the nearest */
};

/* Past a blunt corner the edge's own line tells the side. That holds too where rounding makes the
 * corner seem as near as the next edge, from the side on which it never is. */
LANED real side_past(uint flags, uint dent, uint spike, real line_side)
{
    return (flags & (dent | spike)) == 0u ? line_side : spread((flags & dent) != 0u ? -1.0f : 1.0f);
}

LANED Wall wall_of(real3 p, Piece piece, Sample unsigned_field)
{
    const real3 offset = minus(p, spread3(piece.start));
    const real3 outward = real3(piece.along.z, 0.0f, -piece.along.x);
    const real t = inner(offset, spread3(piece.along));
    const real line_side = sign_of(inner(offset, outward));
    const flag before = below(t, 0.0f);
    const flag at_corner = either(before, below(piece.run, t));
    const real corner_side =
        pick(before, side_past(piece.flags, PIECE_DENT_BEFORE, PIECE_SPIKE_BEFORE, line_side),
             side_past(piece.flags, PIECE_DENT_AFTER, PIECE_SPIKE_AFTER, line_side));
    Wall wall;
    wall.side = pick(at_corner, corner_side, line_side);
    wall.field = sample_of(unsigned_field.distance,
                           pick3(at_corner, times(unsigned_field.gradient, corner_side), outward),
                           pick(at_corner, unsigned_field.margin, FAR));
    return wall;
}

/* The squared distance from a piece's line or box. It takes no root, since the walk must wait for
 * it before it knows where to go. */
LANED real squared_gap(real3 p, Piece piece)
{
    const real3 offset = minus(p, spread3(piece.start));
    const real3 along = spread3(piece.along);
    const real3 gap = (piece.flags & PIECE_BOX) != 0u
                          ? minus(offset, real3(between(offset.x, 0.0f, along.x),
                                                between(offset.y, 0.0f, along.y),
                                                between(offset.z, 0.0f, along.z)))
                          : stepped(offset, along, -between(inner(offset, along), 0.0f, piece.run));
    return inner(gap, gap);
}

/* Whether a leaf under the piece may be nearer than `distance`. */
LANED bool may_reach(real3 p, Piece piece, real distance)
{
    const float widest = piece.radius + maxf(piece.slope * piece.run, 0.0f) + piece.slack;
    const real reach = greater(distance + (widest + STROKE_SLACK), 0.0f);
    return any_lane(below(squared_gap(p, piece), reach * reach));
}

LANED bool is_leaf(Piece piece, bool closed)
{
    return piece.span == 1u
           || (!closed && (piece.flags & PIECE_BOX) == 0u && piece.slack < STROKE_SLACK);
}

/* The distance from some near leaf: the one that always taking the nearer subtree leads to. */
LANED real guess_distance(real3 p, Pieces pieces, uint first, bool closed)
{
    uint i = first;
    Piece left = pieces.at[i];
    while (!is_leaf(left, closed)) {
        const Piece right = pieces.at[i + left.span];
        const bool goes_right = any_lane(below(squared_gap(p, right), squared_gap(p, left)));
        i += goes_right ? left.span : 0u;
        left = pieces.at[is_leaf(pieces.at[i], closed) ? i : ++i];
    }
    return swept_ball(p, left).distance;
}

/* A stroke, or with `closed` an outline. The walk passes over every tree that is more than
 * `rivals` farther than some leaf. */
LANED Sample chain(real3 p, Pieces pieces, uint first, uint count, bool closed, float rivals)
{
    Sample nearest = empty_space();
    real side = spread(1.0f);
    real ceiling = spread(FAR);
    if (count > SHORT_CHAIN)
        ceiling = guess_distance(p, pieces, first, closed) + rivals;
    for (uint i = first; i < first + count;) {
        const Piece piece = pieces.at[i];
        if (is_leaf(piece, closed)) {
            Sample s = swept_ball(p, piece);
            if (closed) {
                const Wall wall = wall_of(p, piece, s);
                side = pick(below(s.distance, nearest.distance), wall.side, side);
                s = wall.field;
            }
            /* A crease falls behind as the walk closes in, however small its steps. */
            nearest.margin += greater(nearest.distance - s.distance, 0.0f);
            nearest = hard_union(nearest, s);
            ceiling = lesser(ceiling, s.distance + rivals);
            i += piece.span;
        } else {
            i += may_reach(p, piece, ceiling) ? 1u : piece.span;
        }
    }
    nearest.distance *= side;
    return nearest;
}

#endif
