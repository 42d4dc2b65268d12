/* An invocation merges the two canvases over a few quads of a row, and lists what is claimed: whole
 * quads where one lying stroke has them, and otherwise pixels. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "canvas.glsl"
#include "quads.glsl"

/* A pixel shares its quad's claim unless its hull is this many spacings nearer. */
const float SAME_HULL = 1.5;

/* Leaves the claims that win in the fine canvas. Returns a bit for each pixel that is claimed, or
 * only the next bit if they are claimed as one. */
uint merge_quad(View view, uvec2 quad)
{
    const uint64_t coarse = args.canvas.at[quad_index(view, quad)];
    const uint deepest = args.hull.at[quad_index(view, quad)];
    const float nearest =
        mark_depth(deepest) - SAME_HULL * exp2((byte_fraction(deepest, 0u) - 1.0) * OCTAVES);
    uint64_t claims[4];
    uint claimed = 0u;
    UNROLL
    for (uint i = 0u; i < 4u; i++) {
        const uvec2 pixel = quad_pixel(view, quad, i);
        claims[i] = NO_CLAIM;
        if (in_picture(view, pixel)) {
            const uint index = pixel.y * view.width + pixel.x, hull = args.hull.at[index];
            const bool shares = ((hull ^ deepest) & 0xffu) == 0u && mark_depth(hull) >= nearest;
            claims[i] = min(args.canvas.at[index], shares ? coarse : NO_CLAIM);
            args.canvas.at[index] = claims[i];
        }
        claimed |= uint(claims[i] != NO_CLAIM) << i;
    }
    const bool alike = claims[0] == claims[1] && claims[0] == claims[2] && claims[0] == claims[3];
    return claimed != 0u && alike && claim_lies(claims[0]) ? 16u : claimed;
}

/* `found` has 1 << `shift` bits for each quad from `first` on. */
void list_places(View view, uint list, uvec2 first, uint found, uint shift)
{
    if (found == 0u)
        return;
    uint place = reserve_tasks(list, bitCount(found), PASS_GROUP);
    do {
        const uint bit = findLSB(found);
        const uvec2 pixel =
            quad_pixel(view, first + uvec2(bit >> shift, 0u), bits_of(bit, 0u, shift));
        places_of(list).at[place++] = pixel.y << 16 | pixel.x;
    } while ((found &= found - 1u) != 0u);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint across = quads_along(view.width);
    const uvec2 first = own_place((across + RUN_QUADS - 1u) / RUN_QUADS) * uvec2(RUN_QUADS, 1u);
    if (first.y >= quads_along(view.height))
        return;
    uint quads = 0u, pixels = 0u, i = 0u;
    do {
        const uint found = first.x + i < across ? merge_quad(view, first + uvec2(i, 0u)) : 0u;
        quads |= found >> 4 << i;
        pixels |= (found & 15u) << 4u * i;
    } while (++i < RUN_QUADS);
    list_places(view, LIST_QUADS, first, quads, 0u);
    list_places(view, LIST_PIXELS, first, pixels, 2u);
}
