/* An invocation queues one visible cluster to be drawn, unless it lies behind the horizon: the
 * deepest mark of each tile.
 *
 * A view's first sift goes by the horizon of the view before it, or of a sketch, which is only a
 * guess. The second goes by what the first one drew, and takes up all that it wrongly left out. So
 * the marks are exactly those of drawing everything. */
#version 460
#include "prelude.glsl"

#include "bounds.glsl"
#include "cull.glsl"
#include "load.glsl"
#include "marks.glsl"

const int MOST_TILES = 400;
const float SPARE = 1.05; /* small discs are drawn by an approximation */

bool is_hidden(Entry entry)
{
    View view = args.views.at[0];
    Instance instance = load_instance(args.instances, entry.owner >> VIEW_BITS);
    const Cluster cluster = load_cluster(instance.clusters, entry.cluster);

    const vec3 centre = axes_project(view.axes, axes_apply(instance.to_world.axes, cluster.centre)
                                                    + (instance.to_world.at - view.eye));
    const vec3 stretches = vec3(length(axes_project(instance.to_world.axes, view.axes.x)),
                                length(axes_project(instance.to_world.axes, view.axes.y)),
                                length(axes_project(instance.to_world.axes, view.axes.z)));
    const vec3 reach = stretches * (SPARE * cluster.radius);
    const ivec4 pixels = pixels_near(view, centre, reach), box = pixels >> HORIZON_SHIFT;
    if (any(greaterThan(pixels.xy, pixels.zw)))
        return true;

    const uint nearest = mark_high((centre.z - reach.z) * view.depth_scale, 0u);
    const uint across = (view.width - 1u >> HORIZON_SHIFT) + 1u;
    bool hidden = (box.z - box.x + 1) * (box.w - box.y + 1) <= MOST_TILES;
    for (ivec2 tile = box.xy; hidden && tile.y <= box.w;
         tile = tile.x < box.z ? ivec2(tile.x + 1, tile.y) : ivec2(box.x, tile.y + 1))
        hidden = args.horizon.at[uint(tile.y) * across + uint(tile.x)] < nearest;
    return hidden;
}

void main()
{
    const uint slot = THREAD_INDEX;
    const bool waiting = slot < args.tally.at[0].progress.visible.count
                         && (args.sift == SIFT_GUESS || args.verdicts.at[slot] == 0u);
    bool wanted = false;
    if (waiting) {
        wanted = !is_hidden(load_entry(args.visible, slot));
        args.verdicts.at[slot] = uint(wanted);
    }
    enqueue(slot, wanted);
}
