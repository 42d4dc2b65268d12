/* The lists of tasks, and the tests that keep them short. Nothing depends on a list's order. */
#include "paint.glsl"
#include "view/bounds.glsl"

/* Only what spans at most this many tiles is tested against the horizon. */
const int MOST_TILES = 100;

/* After an overflow, which fails the picture, a list counts as empty. */
uint task_count(uint list)
{
    const uint count = args.work.at[list].count;
    return count <= args.list_capacity ? count : 0u;
}

Task task_at(uint list, uint index)
{
    return args.tasks.at[list * args.list_capacity + index];
}

/* Adds `count` tasks, each `step` on from the last. A workgroup will take `batch` of them. */
void add_tasks(uint list, Task task, uint count, uvec2 step, uint batch)
{
    const uint first = atomicAdd(args.work.at[list].count, count);
    if (first + count > args.list_capacity) {
        atomicAdd(args.tally.at[0].totals.overflows, 1ul);
        return;
    }
    const uint groups = (first + count + batch - 1u) / batch;
    if (groups > (first + batch - 1u) / batch) {
        atomicMax(args.work.at[list].groups.x, min(groups, GROUPS_IN_ROW));
        atomicMax(args.work.at[list].groups.y, (groups - 1u) / GROUPS_IN_ROW + 1u);
    }
    for (uint i = 0u; i < count; i++)
        args.tasks.at[list * args.list_capacity + first + i] =
            Task(task.instance, task.number + i * step.x, task.part + i * step.y);
}

/* Whether any pixel of a box, both ends included, could see something at a depth. */
bool box_is_open(View view, ivec4 box, float depth)
{
    const ivec4 tiles = box / int(TILE_SIDE);
    if (any(greaterThan(box.xy, box.zw)))
        return false;
    const uint nearest = mark_high(depth * view.depth_scale, 0u);
    bool open = (tiles.z - tiles.x + 1) * (tiles.w - tiles.y + 1) > MOST_TILES;
    for (ivec2 tile = tiles.xy; !open && tile.y <= tiles.w;
         tile = tile.x < tiles.z ? ivec2(tile.x + 1, tile.y) : ivec2(tiles.x, tile.y + 1))
        open = args.horizon.at[tile.y * int(tiles_across(view)) + tile.x] >= nearest;
    return open;
}

/* Whether strokes of a spacing, whose centres lie in a sphere of the model, could be seen. */
bool could_show(Subject subject, vec3 centre, float radius, float spacing)
{
    const Hand hand = subject.look.hand;
    const float overhang = (1.4 + 2.0 * min(hand.rise, 1.0)) * (hand.reach + hand.width) + 1.0;
    const float reach = (radius + overhang * spacing) * subject.instance.stretch;
    const vec3 seen = sight_see(subject.sight, centre);
    return seen.z + reach > 0.0
           && presence_at(subject, min(spacing, subject.look.spacing),
                          seen.z - radius * subject.instance.stretch)
                  > 0.0
           && box_is_open(subject.view, pixels_near(subject.view, seen, vec3(reach)),
                          seen.z - reach);
}
