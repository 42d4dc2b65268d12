/* A workgroup takes a bunch, and an invocation lists the parts of one stroke if it could be seen.
 */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "lay.glsl"

void main()
{
    const uint count = task_count(LIST_BUNCHES);
    if (group_index() >= count)
        return;
    const Task bunch = task_at(LIST_BUNCHES, group_index());
    Subject subject = subject_of(bunch.instance);
    const uint number = bunch.number * BUNCH_STROKES + gl_LocalInvocationIndex;
    const Stroke stroke = subject.look.strokes.at[number];
    if (stroke.from >= subject.look.fineness || subject.look.fineness >= stroke.until)
        return;

    const Laid laid = lay(subject, stroke);
    const vec3 reach = laid_reach(laid);
    const ivec4 box = pixels_near(subject.view, laid.centre, reach);
    if (laid.opacity <= 0.0 || laid.centre.z + reach.z <= 0.0
        || !box_is_open(subject.view, box, laid.centre.z - reach.z - laid_sinking(laid)))
        return;
    const uvec2 sides = uvec2(box.zw - box.xy + 1);
    const uint parts =
        min(uint(float(sides.x) * float(sides.y) / float(args.part_pixels)) + 1u, sides.y);
    add_tasks(LIST_PARTS, Task(bunch.instance, number, parts), parts, uvec2(0u, 1u << 16),
              PASS_GROUP);
}
