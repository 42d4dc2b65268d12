/* An invocation queues one visible cluster to be drawn. */
#version 460
#include "prelude.glsl"

#include "cull.glsl"

void main()
{
    enqueue(THREAD_INDEX, THREAD_INDEX < args.tally.at[0].progress.visible.count);
}
