#include "view/draw.h"

#include "base/memory.h"
#include "splat/casing.h"
#include "view/fade.h"
#include "view/walls.h"

extern const Shader shader_cull_judge, shader_cull_sort;
extern const Shader shader_cull_none, shader_cull_hidden, shader_horizon;
extern const Shader shader_draw_small, shader_draw_specks, shader_draw_large;
extern const Shader shader_grid_room, shader_draw_voxels, shader_shadow_small, shader_shadow_large;
extern const Shader shader_draw_small_cut, shader_draw_large_cut, shader_draw_voxels_cut;
extern const Shader shader_shadow_small_cut, shader_shadow_large_cut;

enum {
    /* Views share a dispatch while they have no more than this many roots and pixels. */
    BUNDLE_VIEWS = 256,
    BUNDLE_ROOTS = 1 << 20,
    BUNDLE_PIXELS = 1 << 22,
    /* A large disc takes a patch for every 256 pixels or more that its box covers. */
    PIXELS_PER_PATCH = 2,
    LEAST_PATCHES = 1 << 21,

    SKETCH_COARSENESS = 6,
};
_Static_assert(BUNDLE_VIEWS <= 1 << VIEW_BITS && SCENE_INSTANCE_LIMIT <= 1 << (32 - VIEW_BITS),
               "Entry.owner");

#define PROGRESS_OF(member) offsetof(Tally, progress.member)

typedef enum Target { TARGET_MARKS, TARGET_VOXELS, TARGET_PARABOLOIDS } Target;

typedef struct Bundle {
    const View *views;
    size_t count, pixels;
    uint32_t features;
} Bundle;

static Bundle next_bundle(const World *world, const View *views, size_t count)
{
    Bundle bundle = {.views = views};
    do {
        const View *view = &views[bundle.count++];
        bundle.pixels += (size_t)view->width * view->height;
        bundle.features |= view_is_clipped(view) ? DRAW_CLIPPED : 0;
    } while (bundle.count < LESSER(count, BUNDLE_VIEWS) && bundle.pixels < BUNDLE_PIXELS
             && (bundle.count + 1) * world->all.count <= BUNDLE_ROOTS);
    return bundle;
}

/* DRAW_CASED, if a view could choose a level that its casing clips. A lamp's texels are up to twice
 * as wide as `focal` says, and blur allows any level. */
static uint32_t cased_feature(const World *world, const Bundle *bundle, Target target)
{
    const Box box = world->all.box;
    for (const View *v = bundle->views; v < bundle->views + bundle->count; v++) {
        const float farthest = length(max3(sub3(box.max, v->eye), sub3(v->eye, box.min)));
        const float depth = target == TARGET_PARABOLOIDS ? 2 * farthest
                            : v->parallel > 0            ? 1
                                                         : farthest;
        if (world->all.slimmest * v->focal <= CASED_CELLS * v->detail * depth
            || (target == TARGET_MARKS && v->blur > 0))
            return target == TARGET_VOXELS ? 0 : DRAW_CASED;
    }
    return 0;
}

static Bundle lone_view(const World *world, const View *view)
{
    Bundle bundle = next_bundle(world, view, 1);
    bundle.features |= (world->all.sheer ? DRAW_SHEER : 0) | (view->blur > 0 ? DRAW_BLUR : 0)
                       | cased_feature(world, &bundle, TARGET_MARKS);
    return bundle;
}

static bool reserve(DrawArguments *out, Rasteriser *r, const World *world, const Bundle *bundle,
                    Error *err)
{
    const double most = (world->all.clusters + (double)world->all.count) * (double)bundle->count;
    const size_t entries = (size_t)fmin(most, SLOT_LIMIT);
    const size_t patches = GREATER(bundle->pixels / PIXELS_PER_PATCH, LEAST_PATCHES);
    const bool fresh = !r->tally.size;
    const struct {
        GpuBuffer *buffer;
        size_t size;
    } needs[] = {
        {&r->views, BUNDLE_VIEWS * sizeof(View)},
        {&r->tally, sizeof(Tally)},
        {&r->frontiers[0], entries * sizeof(Entry)},
        {&r->frontiers[1], entries * sizeof(Entry)},
        {&r->verdicts, entries * sizeof(uint32_t)},
        {&r->blocks, cull_blocks((uint)entries) * sizeof(uint64_t)},
        {&r->visible, entries * sizeof(Entry)},
        {&r->patches, patches * sizeof(Patch)},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (!gpu_reserve(needs[i].buffer, r->gpu, needs[i].size, GPU_LOCAL, "lists of clusters",
                         err))
            return false;
    if (fresh)
        gpu_fill(r->gpu, &r->tally, 0, sizeof(Tally), 0);

    *out = (DrawArguments){
        .views = r->views.address,
        .instances = world->buffer.address,
        .tally = r->tally.address,
        .verdicts = r->verdicts.address,
        .blocks = r->blocks.address,
        .visible = r->visible.address,
        .queue = r->frontiers[0].address, /* which culling has done with */
        .patches = r->patches.address,
        .first_instance = world->all.first,
        .instance_count = world->all.count,
        .entry_capacity = (uint)entries,
        .patch_capacity = (uint)patches,
        .omitted = world->omitted,
    };
    return true;
}

static void run(const Rasteriser *r, const Shader *shader, const DrawArguments *arguments,
                size_t work)
{
    gpu_run_indirect(r->gpu, shader, arguments, sizeof *arguments, &r->tally, work);
}

/* Each round settles one generation of the trees: an entry is dropped, or moves to the list of
 * visible clusters, or gives way to its children. Prefix sums keep both lists in order. */
static void cull(DrawArguments *arguments, const Rasteriser *r, const World *world,
                 const Bundle *bundle)
{
    const uint roots = arguments->instance_count * (uint)bundle->count;
    const Work none = {groups_for(0), 0};
    const Progress start = {
        {{groups_for(cull_blocks(roots)), roots}, none}, none, none, .patches = none};
    gpu_write(r->gpu, &r->views, 0, bundle->views, bundle->count * sizeof(View));
    gpu_write(r->gpu, &r->tally, offsetof(Tally, progress), &start, sizeof start);

    for (uint round = 0; round < world->all.rounds; round++) {
        const size_t frontier = PROGRESS_OF(frontier) + round % 2 * sizeof(Work);
        arguments->round = round;
        arguments->frontier = r->frontiers[round % 2].address;
        arguments->next_frontier = r->frontiers[1 - round % 2].address;
        run(r,
            &SHADER_WITH(shader_cull_judge,
                         bundle->features & (DRAW_PARABOLOIDS | DRAW_MANY_VIEWS)),
            arguments, frontier);
        run(r, &shader_cull_sort, arguments, frontier);
    }
}

static void empty_queue(const Rasteriser *r)
{
    const Work none[] = {{groups_for(0), 0}, {groups_for(0), 0}}; /* the queue, and the patches */
    gpu_write(r->gpu, &r->tally, PROGRESS_OF(queue), none, sizeof none);
}

static void fill_queue(const Rasteriser *r, const World *world, const Shader *sieve,
                       const DrawArguments *arguments)
{
    const uint32_t swept = cut_features(world->all.flags & INSTANCE_SWEPT);
    run(r, &SHADER_WITH(*sieve, sieve->features | swept), arguments, PROGRESS_OF(visible));
}

static void draw_queue(const Rasteriser *r, const DrawArguments *arguments, uint32_t features)
{
    const Shader *small = arguments->cut           ? &shader_draw_small_cut
                          : features & DRAW_SPECKS ? &shader_draw_specks
                                                   : &shader_draw_small;
    const Shader *large = arguments->cut ? &shader_draw_large_cut : &shader_draw_large;
    run(r, &SHADER_WITH(*small, features), arguments, PROGRESS_OF(queue));
    run(r, &SHADER_WITH(*large, features), arguments, PROGRESS_OF(patches));
}

static void shadow_queue(const Rasteriser *r, const DrawArguments *arguments, uint32_t features)
{
    const Shader *small = arguments->cut ? &shader_shadow_small_cut : &shader_shadow_small;
    const Shader *large = arguments->cut ? &shader_shadow_large_cut : &shader_shadow_large;
    run(r, &SHADER_WITH(*small, features), arguments, PROGRESS_OF(queue));
    run(r, &SHADER_WITH(*large, features), arguments, PROGRESS_OF(patches));
}

static void voxel_queue(const Rasteriser *r, const DrawArguments *arguments, uint32_t features)
{
    const Shader *shader = arguments->cut ? &shader_draw_voxels_cut : &shader_draw_voxels;
    run(r, &SHADER_WITH(*shader, features), arguments, PROGRESS_OF(queue));
}

typedef void DrawQueue(const Rasteriser *r, const DrawArguments *arguments, uint32_t features);

/* Instances that are cut come after the others, so that those pay nothing for them. `sieve` queues
 * their visible clusters. */
static void draw_cut(const Rasteriser *r, const World *world, DrawArguments arguments,
                     const Shader *sieve, DrawQueue *drawer, uint32_t features)
{
    if (!(world->all.flags & INSTANCE_CUT))
        return;
    arguments.cut = 1;
    arguments.sift = SIFT_GUESS;
    empty_queue(r);
    fill_queue(r, world, sieve, &arguments);
    drawer(r, &arguments, features | cut_features(world->all.flags));
}

/* Into the views that were last culled. */
static void draw_motes(const Rasteriser *r, const World *world, const Bundle *bundle)
{
    for (size_t i = 0; i < world->guise_count; i++)
        if (world->wearers[i] - world->all.first < world->all.count)
            fade_draw_motes(world, i, r->views.address, bundle->count, bundle->features);
}

static uint32_t features_for(const World *world, Target target)
{
    const bool lamps = target == TARGET_PARABOLOIDS;
    return DRAW_MANY_VIEWS | (lamps ? DRAW_PARABOLOIDS : 0) | (world->all.sheer ? DRAW_SHEER : 0)
           | (lamps && world->all.glows ? DRAW_GLOW : 0);
}

static bool draw(Rasteriser *r, const World *world, const View *views, size_t count, Target target,
                 Error *err)
{
    DrawQueue *const drawer = target == TARGET_VOXELS        ? voxel_queue
                              : target == TARGET_PARABOLOIDS ? shadow_queue
                                                             : draw_queue;
    for (size_t done = 0; done < count;) {
        Bundle bundle = next_bundle(world, views + done, count - done);
        bundle.features |= features_for(world, target) | cased_feature(world, &bundle, target);
        DrawArguments arguments;
        if ((done > 0 && !gpu_submit(NULL, r->gpu, err))
            || !reserve(&arguments, r, world, &bundle, err))
            return false;
        arguments.omitted |= target == TARGET_MARKS ? INSTANCE_BRICKS : 0;
        cull(&arguments, r, world, &bundle);
        fill_queue(r, world, &shader_cull_none, &arguments);
        drawer(r, &arguments, bundle.features);
        draw_cut(r, world, arguments, &shader_cull_none, drawer, bundle.features);
        if (target != TARGET_VOXELS)
            draw_motes(r, world, &bundle);
        done += bundle.count;
    }
    return true;
}

/* Draws a view much more coarsely, keeps its horizon as a guess, and clears its marks again. */
static bool sketch(Rasteriser *r, const World *world, const View *view, GpuBuffer *horizon,
                   Error *err)
{
    Bundle bundle = lone_view(world, view);
    View coarse = *view;
    coarse.detail *= SKETCH_COARSENESS;
    bundle.views = &coarse;
    DrawArguments arguments;
    if (!gpu_reserve(horizon, r->gpu, horizon_tiles(view->width, view->height) * sizeof(uint32_t),
                     GPU_LOCAL, "depths", err)
        || !reserve(&arguments, r, world, &bundle, err))
        return false;
    arguments.omitted |= INSTANCE_BRICKS;
    arguments.horizon = horizon->address;
    arguments.sift = SIFT_SKETCH;
    cull(&arguments, r, world, &bundle);
    fill_queue(r, world, &shader_cull_none, &arguments);
    draw_queue(r, &arguments, bundle.features);
    gpu_run(r->gpu, &shader_horizon, &arguments, sizeof arguments,
            DIVIDE_UP(horizon_tiles(view->width, view->height), CULL_BLOCK));
    return true;
}

static bool draw_unhidden(Rasteriser *r, const World *world, const View *view,
                          const GpuBuffer *horizon, Error *err)
{
    const Bundle bundle = lone_view(world, view);
    DrawArguments arguments;
    if (!reserve(&arguments, r, world, &bundle, err))
        return false;
    arguments.omitted |= INSTANCE_BRICKS;
    arguments.horizon = horizon->address;
    cull(&arguments, r, world, &bundle);

    arguments.sift = SIFT_GUESS;
    fill_queue(r, world, &shader_cull_hidden, &arguments);
    draw_queue(r, &arguments, bundle.features);

    empty_queue(r);
    gpu_run(r->gpu, &shader_horizon, &arguments, sizeof arguments,
            DIVIDE_UP(horizon_tiles(view->width, view->height), CULL_BLOCK));
    arguments.sift = SIFT_CHECK;
    fill_queue(r, world, &shader_cull_hidden, &arguments);
    draw_queue(r, &arguments, bundle.features);
    draw_cut(r, world, arguments, &shader_cull_hidden, draw_queue, bundle.features);
    return true;
}

/* Every finest splat in the frustum, hidden or not. */
static bool draw_finest(Rasteriser *r, const World *world, const View *view, Error *err)
{
    Bundle bundle = lone_view(world, view);
    bundle.features |= DRAW_SPECKS;
    DrawArguments arguments;
    if (!reserve(&arguments, r, world, &bundle, err))
        return false;
    arguments.omitted |= INSTANCE_BRICKS;
    cull(&arguments, r, world, &bundle);
    fill_queue(r, world, &SHADER_WITH(shader_cull_none, DRAW_SPECKS), &arguments);
    draw_queue(r, &arguments, bundle.features);
    draw_cut(r, world, arguments, &shader_cull_none, draw_queue, bundle.features & ~DRAW_SPECKS);
    return true;
}

/* What a view shows that is not splats: bricks, and then the walls of crystal. */
static bool draw_marched(Rasteriser *r, const World *world, const View *view, Error *err)
{
    return march_view(&r->marcher, world, view, err)
           && walls_draw(&r->marcher, world, view, 0, err);
}

bool draw_guess(Rasteriser *r, const World *world, const View *view, GpuBuffer *horizon, Error *err)
{
    return view->detail == 0
           || horizon->size >= horizon_tiles(view->width, view->height) * sizeof(uint32_t)
           || sketch(r, world, view, horizon, err);
}

bool draw_camera(Rasteriser *r, const World *world, const View *view, const GpuBuffer *horizon,
                 Error *err)
{
    return (view->detail > 0 ? draw_unhidden(r, world, view, horizon, err)
                             : draw_finest(r, world, view, err))
           && draw_marched(r, world, view, err);
}

static bool draw_crowd(Rasteriser *r, const World *world, const View *view, Error *err)
{
    const Bundle bundle = lone_view(world, view);
    if (!sketch(r, world, view, &r->horizon, err)
        || !draw_unhidden(r, world, view, &r->horizon, err))
        return false;
    draw_motes(r, world, &bundle);
    return true;
}

bool draw_discs(Rasteriser *r, const World *world, const View *views, size_t count, Error *err)
{
    const bool crowded = world->all.count >= DRAW_CROWD;
    bool ok = crowded || draw(r, world, views, count, TARGET_MARKS, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = (!crowded || draw_crowd(r, world, &views[i], err))
             && draw_marched(r, world, &views[i], err);
    return ok;
}

bool draw_over(Rasteriser *r, const World *world, const View *view, Error *err)
{
    return draw(r, world, view, 1, TARGET_MARKS, err) && draw_marched(r, world, view, err);
}

void draw_measure_room(Gpu *gpu, const View *grid)
{
    const uint counts[] = {grid->width / 4, grid->height / 4,
                           (uint)lroundf(grid->far * grid->focal) / 4};
    RoomArguments arguments = {grid->target, counts[0] * counts[1] * counts[2], .stride = 1};
    for (; arguments.axis < COUNT_OF(counts); arguments.stride *= counts[arguments.axis++]) {
        arguments.count = counts[arguments.axis];
        gpu_run(gpu, &shader_grid_room, &arguments, sizeof arguments,
                DIVIDE_UP(arguments.total, CULL_BLOCK));
    }
}

bool draw_voxels(Rasteriser *rasteriser, const World *world, const View *views, size_t count,
                 Error *err)
{
    if (!draw(rasteriser, world, views, count, TARGET_VOXELS, err))
        return false;
    for (size_t i = 0; i < count; i++)
        draw_measure_room(rasteriser->gpu, &views[i]);
    return true;
}

bool draw_paraboloids(Rasteriser *rasteriser, const World *world, const View *views, size_t count,
                      Error *err)
{
    bool ok = draw(rasteriser, world, views, count, TARGET_PARABOLOIDS, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = walls_draw(&rasteriser->marcher, world, &views[i], DRAW_PARABOLOIDS, err);
    return ok;
}

void draw_copy_totals(const Rasteriser *rasteriser, const GpuBuffer *to, size_t offset)
{
    gpu_copy(rasteriser->gpu, to, offset, &rasteriser->tally, offsetof(Tally, totals),
             sizeof(Totals));
}

bool draw_check_totals(const Totals *totals, Error *err)
{
    return totals->overflows == 0
           || fail(err,
                   "a view passes the limit of %u clusters, or of large splats behind one "
                   "another; use fewer instances or a smaller picture",
                   SLOT_LIMIT);
}
