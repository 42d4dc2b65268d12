/* An invocation sets its pixel's sums aside, so that fog can veil one sample alone; or with
 * STASH_BACK, adds them back. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"

void main()
{
    Record record = args.own.at[0];
    const Spot spot = own_spot(record.views[VIEW_SAMPLE], args.fadings.at[VIEW_SAMPLE]);
    if (spot.wanted && HAS(STASH_BACK)) {
        add_to_sum(record.sums, spot.index, args.stash.at[spot.index]);
    } else if (spot.wanted) {
        LongPairs(args.stash).at[spot.index] = LongPairs(record.sums).at[spot.index];
        LongPairs(record.sums).at[spot.index] = u64vec2(0ul);
    }
}
