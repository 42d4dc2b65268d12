/* An invocation wipes its pixel of the canvas, and notes what lies beneath it. */
#version 460
#include "prelude.glsl"

#include "paint.glsl"

#include "canvas.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    if (THREAD_INDEX >= view.width * view.height)
        return;
    const uint64_t mark = view.target.at[THREAD_INDEX];
    const uint slot = mark_splat(mark) >> 8;
    float grade = slot == SLOT_GROUND ? 1.0 : 0.0;
    if (slot < SLOT_LIMIT || mark_is_bricks(mark)) {
        const uint instance =
            slot < SLOT_LIMIT ? args.visible.at[slot].owner >> VIEW_BITS : mark_instance(mark);
        grade =
            grade_of(view, args.looks.at[instance].spacing * args.instances.at[instance].stretch);
    }
    args.hull.at[THREAD_INDEX] = hull_word(uint(mark >> 32), grade);
    args.canvas.at[THREAD_INDEX] = NO_CLAIM;
}
