/* An invocation wipes one quad of the canvas, and notes what lies beneath it. */
#version 460
#include "prelude.glsl"

#include "paint.glsl"

#include "canvas.glsl"
#include "quads.glsl"

uint hull_at(View view, uint index)
{
    const uint64_t mark = view.target.at[index];
    const uint slot = mark_splat(mark) >> 8;
    float grade = slot == SLOT_GROUND ? 1.0 : 0.0;
    if (slot < SLOT_LIMIT || mark_is_bricks(mark)) {
        const uint instance =
            slot < SLOT_LIMIT ? args.visible.at[slot].owner >> VIEW_BITS : mark_instance(mark);
        grade =
            grade_of(view, args.looks.at[instance].spacing * args.instances.at[instance].stretch);
    }
    return hull_word(uint(mark >> 32), grade);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uvec2 quad = own_place(quads_along(view.width));
    if (quad.y >= quads_along(view.height))
        return;
    uint deepest = 0u;
    UNROLL
    for (uint i = 0u; i < 4u; i++) {
        const uvec2 pixel = quad_pixel(view, quad, i);
        const uint index = index_near(view, pixel), hull = hull_at(view, index);
        deepest = max(deepest, hull);
        if (in_picture(view, pixel)) {
            args.hull.at[index] = hull;
            args.canvas.at[index] = NO_CLAIM;
        }
    }
    args.hull.at[quad_index(view, quad)] = deepest;
    args.canvas.at[quad_index(view, quad)] = NO_CLAIM;
}
