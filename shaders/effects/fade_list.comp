/* An invocation lists the pixels that motes have won, in one run of a row of the rectangle. Nothing
 * depends on the order of the list. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"

void main()
{
    View view = Views(args.own).at[VIEW_SAMPLE];
    const uint across = (args.width + LIST_RUN - 1u) / LIST_RUN, row = THREAD_INDEX / across;
    const uint column = (THREAD_INDEX - row * across) * LIST_RUN;
    const uvec2 first = uvec2(args.x + column, args.y + min(row, args.height - 1u));
    uint won = 0u;
    UNROLL
    for (uint i = 0u; i < LIST_RUN; i++) {
        const uint x = min(first.x + i, args.x + args.width - 1u);
        won |= mote_of(view.target.at[first.y * view.width + x]) < MOTE_COUNT && x == first.x + i
                   ? 1u << i
                   : 0u;
    }
    if (won == 0u || row >= args.height)
        return;

    uint place = atomicAdd(args.work.at[0].count, uint(bitCount(won)));
    const uint groups = (place + uint(bitCount(won)) + PASS_GROUP - 1u) / PASS_GROUP;
    atomicMax(args.work.at[0].groups.x, min(groups, GROUPS_IN_ROW));
    atomicMax(args.work.at[0].groups.y, (groups - 1u) / GROUPS_IN_ROW + 1u);
    for (; won != 0u; won &= won - 1u)
        listed_pixels().at[place++] = first.y << 16 | first.x + uint(findLSB(won));
}
