#version 460
/* Reads the queue of starts, and writes each one's splat to its place in `staged`. An invocation
 * takes a start. A leaf has too few to keep a GPU's lanes busy, so neighbours may be of different
 * leaves; but they are all rough or all smooth, and so take about as many steps. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/surface.h"

layout(local_size_x = SETTLE_GROUP) in;

Splat splat_of(Settled s)
{
    const vec3 finish = s.matter.finish;
    return Splat(s.foot.position, normal_pack(s.foot.normal),
                 material_pack(s.matter.colour, s.matter.opacity, finish.x, finish.y, finish.z),
                 s.is_found ? shape_pack(SPLAT_RADIUS, s.is_thin) : 0u);
}

void note_gap(uint key)
{
    atomicAdd(batch.leaf_spans.at[key], uint64_t(SPAN_GAP - SPLAT_WORDS));
    add_to_sums(key, -SPLAT_WORDS);
}

void main()
{
    const uint place = THREAD_INDEX, room = LEDGER.splats.size;
    const bool is_rough = place < LEDGER.rough_starts;
    if (earlier_pass_failed() || place >= room
        || !(is_rough || place >= room - LEDGER.smooth_starts))
        return;

    const Start start = Starts(batch.ordered).at[place];
    const BatchCell leaf = batch.cells.at[start.source >> 8];
    const Foot foot = Foot(start.position, start.normal, 0.0);
    const Settled s = settle(list_of(leaf), foot, is_rough, batch.style);
    batch.staged.at[leaf.first_staged + (start.source & 0xffu)] =
        splat_of(styled(s, batch.style, leaf.full_count));
    if (!s.is_found)
        note_gap(leaf.key);
    check_loops();
}
