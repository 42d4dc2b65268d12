/* An invocation lists the runs of one instance's bunches, if its strokes could be seen. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    if (THREAD_INDEX >= args.instance_count)
        return;
    Subject subject = subject_of(view, THREAD_INDEX);
    const uint bunches = subject.look.end_bunch - subject.look.first_bunch;
    if (bunches > 0u && subject.instance.voxel > 0.0
        && (subject.instance.flags & args.omitted) == 0u
        && could_show(subject, subject.look.centre, subject.look.radius,
                      subject.look.spacing * exp2(STROKE_LATEST)))
        add_tasks(LIST_RUNS, Task(THREAD_INDEX, subject.look.first_bunch, 0u),
                  (bunches + RUN_BUNCHES - 1u) / RUN_BUNCHES, uvec2(RUN_BUNCHES, 0u), 1u);
}
