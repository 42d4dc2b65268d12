#include "eval/narrow.h"

#include "base/memory.h"
#include "eval/field.h"

enum { WORTH_NARROWING = 4 }; /* pieces in a chain, above which it is */

/* Whether a piece may be the nearest, or make a crease with it, within `radius` of the point where
 * both were sampled. Its distance is convex, and so above its tangent plane; the nearest one's is
 * below that from the ball which it touches. */
static bool may_rival(Sample piece, Sample nearest, float radius)
{
    const float bend = radius / (lesser(piece.margin, nearest.margin)[0] + TIGHT_RADIUS + 1e-6f);
    const float apart = norm(minus(piece.gradient, nearest.gradient))[0];
    const float gain = radius * minf(apart + 0.5f * bend, 2.0f);
    const float crease = RIVAL_REACH * minf(0.55f * (apart + 3.0f * bend), 1.0f);
    return piece.distance[0] - nearest.distance[0] <= gain + crease + STROKE_SLACK;
}

/* Writes the leaves that matter within `radius` of a point in the chain's space, and returns how
 * many. All lanes hold that one point. */
static uint32_t narrow_chain(Piece *out, Pieces pieces, const Edit *edit, real3 p, float radius)
{
    const bool closed = edit->core != CORE_STROKE;
    const float doubt = 2.0f * radius + RIVAL_REACH;
    real ceiling = guess_distance(p, pieces, edit->first_piece, closed) + doubt;
    Sample nearest = empty_space();
    uint32_t near_count = 0, count = 0;
    const Piece *piece = pieces.at + edit->first_piece, *const end = piece + edit->piece_count;
    while (piece < end) {
        if (!is_leaf(*piece, closed)) {
            piece += may_reach(p, *piece, ceiling) ? 1 : piece->span;
            continue;
        }
        const Sample s = swept_ball(p, *piece);
        if (s.distance[0] < nearest.distance[0])
            nearest = s;
        ceiling = lesser(ceiling, s.distance + doubt);
        out[near_count] = *piece;
        out[near_count].span = 1;
        near_count += s.distance[0] <= ceiling[0];
        piece += piece->span;
    }
    for (uint32_t i = 0; i < near_count; i++) {
        out[count] = out[i];
        count += may_rival(swept_ball(p, out[i]), nearest, radius);
    }
    return count;
}

bool narrow_cell(Cell *cell, Narrowed *narrowed, const Style *style, Error *err)
{
    const List all = cell->list;
    size_t room = 0, longest = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        room += list_edit(all, i).piece_count;
        longest = GREATER(longest, list_edit(all, i).piece_count);
    }
    if (longest <= WORTH_NARROWING)
        return true;
    if (!RESERVE(narrowed->edits, narrowed->edit_capacity, all.count, err)
        || !RESERVE(narrowed->entries, narrowed->entry_capacity, all.count, err)
        || !RESERVE(narrowed->pieces, narrowed->piece_capacity, room, err))
        return false;

    const float size = (float)cell->size, radius = cell_radius(size, *style);
    const real3 centre = cell_centre(
        real3((float)cell->first[0], (float)cell->first[1], (float)cell->first[2]), size);
    for (uint32_t i = 0, first = 0; i < all.count; first += narrowed->edits[i++].piece_count) {
        const Edit *edit = &list_edit(all, i);
        narrowed->entries[i] = i;
        narrowed->edits[i] = *edit;
        narrowed->edits[i].first_piece = first;
        if (edit->piece_count == 0)
            continue;
        const real3 p = chain_point(*edit, turned(*edit, minus(centre, spread3(edit->centre))));
        narrowed->edits[i].piece_count =
            narrow_chain(narrowed->pieces + first, all.pieces, edit, p, radius);
    }
    cell->list =
        (List){{narrowed->edits}, {narrowed->pieces}, {narrowed->entries}, all.count, all.grain};
    return true;
}

void narrowed_free(Narrowed *narrowed)
{
    free(narrowed->edits);
    free(narrowed->pieces);
    free(narrowed->entries);
    *narrowed = (Narrowed){0};
}
