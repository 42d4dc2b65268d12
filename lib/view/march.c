/* Instances are taken from front to back, in rounds that grow, so that most of what is hidden is
 * dropped a pane at a time, by the horizon of the rounds before. */
#include "view/march.h"

#include "base/memory.h"

extern const Shader shader_horizon, shader_march_sift, shader_march_rays, shader_march_rays_cut;

enum {
    ROUND_PANES = 1 << 17, /* a round ends once it has so many */
    SUBMIT_PANES = 1 << 14,
};
_Static_assert(SCENE_INSTANCE_LIMIT <= 1 << MARK_INSTANCE_BITS, "a mark of bricks");

/* Along one axis of a picture: where a box's corners lie, in pixels times their divisors. */
typedef struct Extent {
    float low, high;
    bool may_be_before, may_be_after; /* its end, and its start */
} Extent;

static void extend(Extent *extent, float place, float blur, float divisor, uint size)
{
    const bool ahead = divisor > 0;
    extent->low = ahead ? minf(extent->low, (place - blur) / divisor) : -INFINITY;
    extent->high = ahead ? maxf(extent->high, (place + blur) / divisor) : INFINITY;
    extent->may_be_before |= place - blur < (float)size * divisor;
    extent->may_be_after |= place + blur > -divisor;
}

/* Adds its pixels at a bit of the sighting's. False if it has none. */
static bool take_pixels(Sighting *sighting, Extent extent, uint size, uint shift)
{
    const float first = ceilf(maxf(extent.low, 0));
    const float last = floorf(minf(extent.high, (float)size - 1));
    if (!extent.may_be_before || !extent.may_be_after || !(first <= last))
        return false;
    sighting->first |= (uint)first << shift;
    sighting->last |= (uint)last << shift;
    return true;
}

bool march_sight(Sighting *out, const World *world, const View *view, uint number, Box box)
{
    const Instance *instance = &world->instances[number];
    Extent x = {.low = INFINITY, .high = -INFINITY}, y = x;
    *out = (Sighting){number, .nearest = INFINITY};
    for (int i = 0; i < BOX_CORNERS; i++) {
        const vec3 corner = axes_apply(instance->to_world.axes, box_corner(box, i));
        const vec3 p =
            axes_project(view->axes, add3(corner, sub3(instance->to_world.at, view->eye)));
        const float divisor = view->parallel > 0 ? 1 : p.z;
        const float blur = view->blur * absf(1 - p.z * view->defocus);
        extend(&x, p.x * view->focal + view->centre.x * divisor, blur, divisor, view->width);
        extend(&y, p.y * view->focal + view->centre.y * divisor, blur, divisor, view->height);
        out->nearest = minf(out->nearest, maxf(p.z, 0));
        out->farthest = maxf(out->farthest, minf(p.z, view->far));
    }
    return out->nearest < out->farthest && take_pixels(out, x, view->width, 0)
           && take_pixels(out, y, view->height, 16);
}

static int compare_nearest(const void *first, const void *second)
{
    const Sighting *a = first, *b = second;
    return (a->nearest > b->nearest) - (a->nearest < b->nearest);
}

static uint pane_count(uint first, uint last)
{
    return (((last - first) & 0xffffu) / PANE_SIDE + 1) * (((last - first) >> 16) / PANE_SIDE + 1);
}

uint32_t march_features(const World *world)
{
    return (world->all.sheer_bricks ? MARCH_SHEER : 0) | (world->all.fuzzy ? MARCH_FUZZ : 0);
}

static void march_round(const Marcher *m, const World *world, const View *view,
                        const Sighting *sightings, uint count, uint panes, uint32_t features)
{
    Gpu *gpu = world->gpu;
    const DrawArguments marks = {.views = m->view.address, .horizon = m->horizon.address};
    const MarchArguments arguments = {m->view.address,
                                      world->buffer.address,
                                      m->sightings.address,
                                      m->horizon.address,
                                      m->work.address,
                                      m->panes.address,
                                      count,
                                      panes};
    gpu_write(gpu, &m->sightings, 0, sightings, count * sizeof *sightings);
    work_empty(gpu, &m->work, 0);
    gpu_run(gpu, &shader_horizon, &marks, sizeof marks,
            DIVIDE_UP(horizon_tiles(view->width, view->height), CULL_BLOCK));
    gpu_run(gpu, &shader_march_sift, &arguments, sizeof arguments, DIVIDE_UP(panes, CULL_BLOCK));
    const Shader *rays = features & DRAW_CUT ? &shader_march_rays_cut : &shader_march_rays;
    gpu_run_indirect(gpu, &SHADER_WITH(*rays, features), &arguments, sizeof arguments, &m->work, 0);
}

static bool march_rounds(Marcher *m, const World *world, const View *view, size_t count,
                         uint32_t features, Error *err)
{
    Gpu *gpu = world->gpu;
    const uint whole = pane_count(0, (view->height - 1) << 16 | (view->width - 1));
    if (!gpu_reserve(&m->view, gpu, sizeof *view, GPU_LOCAL, "views", err)
        || !gpu_reserve(&m->work, gpu, sizeof(Work), GPU_LOCAL, "panes", err)
        || !gpu_reserve(&m->panes, gpu, (ROUND_PANES + whole) * sizeof(Pane), GPU_LOCAL, "panes",
                        err)
        || !gpu_reserve(&m->horizon, gpu,
                        horizon_tiles(view->width, view->height) * sizeof(uint32_t), GPU_LOCAL,
                        "depths", err)
        || !gpu_reserve(&m->sightings, gpu, world->all.marched * sizeof(Sighting), GPU_LOCAL,
                        "instances", err))
        return false;
    gpu_write(gpu, &m->view, 0, view, sizeof *view);

    uint wanted = LESSER(whole / 2 + 1, ROUND_PANES);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint panes = 0;
        for (; end < count && panes < wanted; end++) {
            m->list[end].first_pane = panes;
            panes += pane_count(m->list[end].first, m->list[end].last);
        }
        march_round(m, world, view, m->list + first, (uint)(end - first), panes, features);
        if (panes >= SUBMIT_PANES && !gpu_submit(NULL, gpu, err))
            return false;
        wanted = LESSER(wanted + wanted / 2 + 1, ROUND_PANES);
    }
    return true;
}

/* The instances that are cut, or the others. */
static bool march_kind(Marcher *m, const World *world, const View *view, bool cut, Error *err)
{
    const uint32_t features = march_features(world) | (cut ? cut_features(world->all.flags) : 0);
    size_t count = 0;
    for (uint i = 0; i < world->scene->instance_count; i++)
        count += world->instances[i].pyramid && !(world->instances[i].flags & world->omitted)
                 && ((world->instances[i].flags & INSTANCE_CUT) != 0) == cut
                 && march_sight(&m->list[count], world, view, i,
                                world_brick_box(world, &world->instances[i]));
    qsort(m->list, count, sizeof *m->list, compare_nearest);
    return count == 0 || march_rounds(m, world, view, count, features, err);
}

bool march_view(Marcher *m, const World *world, const View *view, Error *err)
{
    return world->all.marched == 0
           || (RESERVE(m->list, m->capacity, world->all.marched, err)
               && march_kind(m, world, view, false, err)
               && (!(world->all.flags & INSTANCE_CUT) || march_kind(m, world, view, true, err)));
}

void marcher_free(Marcher *marcher)
{
    free(marcher->list);
    *marcher = (Marcher){0};
}
