/* The lists of tasks, and the tests that keep them short. Nothing depends on a list's order. */
#include "paint.glsl"
#include "view/bounds.glsl"

/* Only what spans at most this many tiles is tested against the horizon. */
const int MOST_TILES = 256;

/* A part is its number, above 11 bits that count a stroke's parts down its rows, above a bit that
 * says that they are rows of quads, above the log of the count across its columns. */
const uint PART_IN_QUADS = 16u;
const uint MOST_PARTS_DOWN = 2047u;
const float MOST_PARTS_ACROSS = 32.0;

uint capacity_of(uint list)
{
    return args.list_capacity * (list == LIST_PARTS ? PARTS_SHARE : 1u);
}

/* After an overflow, which fails the picture, a list has only its first task. */
bool has_task(uint list, uint index)
{
    const uint count = args.work.at[list].count;
    return index < (count <= capacity_of(list) ? count : 1u);
}

/* The first task stands in for those that are not there, so that this needs no branch. */
Task task_at(uint list, uint index)
{
    return args.tasks.at[list * args.list_capacity + (has_task(list, index) ? index : 0u)];
}

/* Makes room for `count` items, and returns the first. A workgroup will take `batch` of them. */
uint reserve_tasks(uint list, uint count, uint batch)
{
    const uint first = atomicAdd(args.work.at[list].count, count);
    const uint groups = (first + count + batch - 1u) / batch;
    if (first + count > capacity_of(list))
        atomicAdd(args.tally.at[0].totals.overflows, 1ul);
    else if (groups > (first + batch - 1u) / batch) {
        atomicMax(args.work.at[list].groups.x, min(groups, GROUPS_IN_ROW));
        atomicMax(args.work.at[list].groups.y, (groups - 1u) / GROUPS_IN_ROW + 1u);
    }
    return first;
}

/* Adds `count` tasks, each `step` on from the last. */
void add_tasks(uint list, Task task, uint count, uvec2 step, uint batch)
{
    const uint first = reserve_tasks(list, count, batch);
    for (uint i = 0u; i < count && first + count <= capacity_of(list); i++)
        args.tasks.at[list * args.list_capacity + first + i] =
            Task(task.instance, task.number + i * step.x, task.part + i * step.y);
}

/* LIST_QUADS or LIST_PIXELS, which cannot overflow. */
Words places_of(uint list)
{
    return Words(uint64_t(args.tasks) + uint64_t(list * args.list_capacity) * 4u);
}

/* Whether any of a box of pixels could see as deep as this. */
bool box_is_open(View view, ivec4 box, float depth)
{
    const ivec4 tiles = box >> HORIZON_SHIFT;
    if (any(greaterThan(box.xy, box.zw)))
        return false;
    const uint nearest = mark_high(depth * view.depth_scale, 0u);
    bool open = (tiles.z - tiles.x + 1) * (tiles.w - tiles.y + 1) > MOST_TILES;
    for (ivec2 tile = tiles.xy; !open && tile.y <= tiles.w;
         tile = tile.x < tiles.z ? ivec2(tile.x + 1, tile.y) : ivec2(tiles.x, tile.y + 1))
        open = args.horizon.at[tile.y * int((view.width + TILE_SIDE - 1u) / TILE_SIDE) + tile.x]
               >= nearest;
    return open;
}

/* Whether any pixel could see a ball of the view's space. */
bool ball_is_open(View view, vec3 centre, float radius)
{
    return centre.z + radius > 0.0
           && box_is_open(view, pixels_near(view, centre, vec3(radius)), centre.z - radius);
}

/* How far a point of the view's space lies behind the hull; zero if it is out of the picture. */
float burial_of(View view, vec3 point)
{
    const vec2 pixel =
        view_project(view, vec3(point.xy, max(point.z, 1e-9 / view.depth_scale))).xy + 0.5;
    const vec2 within = clamp(pixel, vec2(0.0), vec2(ivec2(view.width, view.height)) - 0.5);
    const uint hull = args.hull.at[uint(int(within.y)) * view.width + uint(int(within.x))];
    return pixel == within ? point.z - depth_of_mark(view, hull) : 0.0;
}

/* Whether strokes of a spacing, whose centres lie in a sphere of the model, could be seen. */
bool could_show(Subject subject, vec3 centre, float radius, float spacing)
{
    const float stretch = subject.instance.stretch;
    const vec3 seen = sight_see(subject.sight, centre);
    return presence_at(subject, spacing, seen.z, radius * stretch) > 0.0
           && ball_is_open(subject.view, seen,
                           (radius + overhang_of(subject.look) * spacing) * stretch);
}
