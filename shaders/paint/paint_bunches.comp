/* A workgroup takes a run, and an invocation lists one of its bunches if that could be seen. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Task run = task_at(LIST_RUNS, group_index());
    Subject subject = subject_of(view, run.instance);
    const uint number = run.number + gl_LocalInvocationIndex;
    if (!has_task(LIST_RUNS, group_index()) || number >= subject.look.end_bunch)
        return;
    const Bunch bunch = subject.look.bunches.at[number];
    if (bunch.from < subject.look.fineness && subject.look.fineness < bunch.until
        && could_show(subject, bunch.centre, bunch.radius, bunch.spacing))
        add_tasks(LIST_BUNCHES, Task(run.instance, number, 0u), 1u, uvec2(0u), 1u);
}
