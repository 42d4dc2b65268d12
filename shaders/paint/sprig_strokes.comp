/* A workgroup takes a bunch, and an invocation lists the parts of one sprig if it could be seen. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "sprig.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Task bunch = task_at(LIST_BUNCHES, group_index());
    Subject subject = subject_of(view, bunch.instance);
    if (!has_task(LIST_BUNCHES, group_index()) || !has_sprigs(subject.look))
        return;
    const uint number = bunch.number * BUNCH_STROKES + gl_LocalInvocationIndex;
    const Stroke stroke = load_stroke(subject.look, number);
    const Stood stood = stand(subject, stroke);
    float nearest;
    const ivec4 box = sprig_pixels(nearest, subject, stood, lattice_of(subject, stood));
    const ivec2 parts = (box.zw - box.xy) / PART_SIDE + 1;
    if (stood.size > 0.0 && has_footing(subject, stroke) && box_is_open(view, box, nearest))
        for (int row = 0; row < parts.y; row++)
            add_tasks(LIST_PARTS, Task(bunch.instance, number, row << 16), parts.x, uvec2(0u, 1u),
                      1u);
}
