/* The edits' own boxes hold the surface, but cuts and blends make them loose. So the farthest splat
 * in each of six directions is sought by branch and bound, on a somewhat coarser grid. */
#include "eval/bounds.h"

#include "eval/refine.h"

/* In voxels of the search: */
#define SHORTFALL                                                                                \
    1.25              /* the surface goes at most this far past the farthest splat that is found \
                       */
#define NO_GAIN 0.25f /* a cell must promise more than this */

#define SIDE_SETTLED 0.7 /* a box that shrinks to less than this is searched again, more finely */
#define FARTHEST_VOXEL 1e13 /* beyond it, doubles cannot place an edit */

enum {
    DIRECTIONS = 6,
    SEARCH_LIMIT = 16,
    /* The fewest voxels along the longest side: to find a box, and to measure the side. */
    ROUGH_SEARCH = 32,
    EXACT_SEARCH = 256,
};

/* The search in one direction. Places along it are in voxels, and grow with it. */
typedef struct Reach {
    const Volume *volume;
    uint32_t axis;
    float sign;
    float best;    /* the farthest splat so far, in any frame */
    float ceiling; /* how far the edits' boxes go in this frame */
    Walk walk;
    Error *err;
} Reach;

static float far_side(const Reach *r, const Cell *cell)
{
    return (float)(cell->first[r->axis] + (r->sign > 0 ? cell->size : 0)) * r->sign;
}

static bool promises(const Reach *r, const Cell *cell)
{
    return minf(far_side(r, cell), r->ceiling - 0.5f) > r->best + NO_GAIN;
}

static void reach_leaf(Reach *r, const Cell *leaf)
{
    Splat splats[LEAF_SPLATS_LIMIT];
    Style in_voxels = r->volume->style;
    in_voxels.voxel = 1;
    const uint32_t count = r->volume->kernels->splats(splats, leaf, &in_voxels);
    for (uint32_t i = 0; i < count; i++) {
        const vec3 p = splats[i].position;
        r->best = maxf(r->best, r->sign * (r->axis == 0 ? p.x : r->axis == 1 ? p.y : p.z));
    }
}

static void reach_cell(Reach *r, const Cell *cell, Children *children)
{
    if (cell->size == LEAF_SIZE) {
        reach_leaf(r, cell);
        return;
    }
    if (!children_find(children, r->volume, cell, r->err))
        return;
    for (uint32_t layer = 0; layer < 4; layer++) {
        for (uint64_t live = children->live; live; live &= live - 1) {
            const uint32_t index = (uint32_t)__builtin_ctzll(live);
            if (child_step(index, r->axis) != (r->sign > 0 ? 3 - layer : layer))
                continue;
            Cell child = cell_child(cell, index);
            if (!promises(r, &child))
                return;
            child = children_take(children, index);
            reach_cell(r, &child, children + 1);
        }
    }
}

/* A layer of the cells at a time, from the farthest. */
static void reach_cells(Reach *r, const Cell *cells, size_t count)
{
    for (float layer = INFINITY; layer > r->best;) {
        float next = -INFINITY;
        for (const Cell *cell = cells; cell < cells + count; cell++) {
            if (far_side(r, cell) < layer)
                next = maxf(next, far_side(r, cell));
            else if (far_side(r, cell) == layer && promises(r, cell))
                reach_cell(r, cell, r->walk.levels);
        }
        layer = next;
    }
}

static int32_t last_distinct_frame(const Sculpt *sculpt)
{
    return sculpt->moves ? sculpt->text.last : sculpt->text.first;
}

/* Frames a power of two apart come first, so that most others can be seen to add nothing. */
static int32_t frame_in_turn(const Sculpt *sculpt, uint32_t turn, uint32_t turns)
{
    uint32_t reversed = 0;
    for (uint32_t bit = 1; bit < turns; bit *= 2)
        reversed = reversed * 2 + ((turn & bit) != 0);
    return sculpt->text.first + (int32_t)reversed;
}

static bool reach_frame(Reach *reaches, Volume *volume, const Pose *pose, const Grid *grid,
                        Error *err)
{
    int open_count = 0;
    Reach *open[DIRECTIONS];
    for (Reach *r = reaches; r < reaches + DIRECTIONS && !extent_is_empty(&pose->extent); r++) {
        const double *side = r->sign > 0 ? pose->extent.max : pose->extent.min;
        r->ceiling = r->sign * (float)((side[r->axis] - grid->origin[r->axis]) / grid->voxel);
        if (r->ceiling - 0.5f > r->best + NO_GAIN)
            open[open_count++] = r;
    }
    if (open_count == 0 || !volume_set(volume, pose, grid, err))
        return !err->failed;

    /* The roots have every edit, so they are split once for all directions. */
    Cell roots[ROOTS_LIMIT];
    Generation top;
    if (generation_find(&top, volume, roots, refine_roots(roots, volume), err)) {
#pragma omp parallel for schedule(dynamic) if (open_count > 1 && pose->count > FEW_EDITS)
        for (int i = 0; i < open_count; i++)
            reach_cells(open[i], top.cells, top.count);
    }
    generation_free(&top);
    return !err->failed;
}

/* The box of the splats on that grid, in all frames. */
static bool search(Extent *found, Pose *pose, const Sculpt *sculpt, const Kernels *kernels,
                   const Grid *grid, Error *err)
{
    Volume volume = {.kernels = kernels};
    Reach reaches[DIRECTIONS];
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        reaches[i] = (Reach){&volume, i / 2, i % 2 ? 1 : -1, -INFINITY, .err = err};

    uint32_t turns = 1;
    while ((int32_t)turns <= last_distinct_frame(sculpt) - sculpt->text.first)
        turns *= 2;
    for (uint32_t turn = 0; turn < turns && !err->failed; turn++) {
        const int32_t frame = frame_in_turn(sculpt, turn, turns);
        if (frame <= last_distinct_frame(sculpt) && pose_set(pose, sculpt, frame, err))
            reach_frame(reaches, &volume, pose, grid, err);
    }
    for (Reach *r = reaches; r < reaches + DIRECTIONS; r++) {
        double *side = r->sign > 0 ? found->max : found->min;
        side[r->axis] = grid->origin[r->axis] + (double)(r->sign * r->best) * grid->voxel;
        walk_free(&r->walk);
    }
    volume_free(&volume);
    return !err->failed;
}

static bool loose_extent(Extent *extent, Pose *pose, const Sculpt *sculpt, Error *err)
{
    *extent = EXTENT_EMPTY;
    for (int32_t frame = sculpt->text.first; frame <= last_distinct_frame(sculpt); frame++) {
        if (!pose_set(pose, sculpt, frame, err))
            return false;
        if (!extent_is_empty(&pose->extent))
            *extent = extent_joined(*extent, pose->extent);
    }
    return true;
}

/* The longest side, taking an edit's own box where the splats come as near to it as they can. */
static double true_side(Extent found, const Extent *outer, double voxel)
{
    for (int axis = 0; axis < 3; axis++) {
        if (found.min[axis] - outer->min[axis] < 0.99 * SHORTFALL * voxel)
            found.min[axis] = outer->min[axis];
        if (outer->max[axis] - found.max[axis] < 0.99 * SHORTFALL * voxel)
            found.max[axis] = outer->max[axis];
    }
    return extent_longest(&found);
}

/* Floats leave a side such as 0.3 a little off; this gives the voxel that the user would expect. */
static double to_six_digits(double x)
{
    const double scale = pow(10, 5 - floor(log10(x)));
    return round(x * scale) / scale;
}

bool bounds_refuse_empty(const Sculpt *sculpt, Error *err)
{
    return fail(err, "%s: the sculpt has no surface; add a shape that no later edit takes away",
                sculpt->name);
}

static bool check_place(const Extent *extent, double voxel, const Sculpt *sculpt, Error *err)
{
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++)
        farthest = fmax(farthest, fmax(-extent->min[axis], extent->max[axis]));
    return farthest < FARTHEST_VOXEL * voxel
           || fail(err, "%s: the sculpt lies past the limit of %g voxels from the origin; move it",
                   sculpt->name, FARTHEST_VOXEL);
}

bool bounds_find(Grid *grid, Pose *pose, const Sculpt *sculpt, const Kernels *kernels, double voxel,
                 int resolution, Error *err)
{
    Extent outer, found;
    if (!loose_extent(&outer, pose, sculpt, err))
        return false;
    double side = extent_longest(&outer);
    for (int attempt = 0; attempt < SEARCH_LIMIT; attempt++) {
        if (extent_is_empty(&outer) || side == 0)
            return bounds_refuse_empty(sculpt, err);
        const double wanted = voxel > 0 ? voxel : side / resolution;
        const bool fits = side <= GRID_LIMIT * wanted;
        const int fewest =
            voxel > 0 ? ROUGH_SEARCH : LESSER(ROUGH_SEARCH + 4 * resolution, EXACT_SEARCH);
        const double step = fits ? fmin(2 * wanted, side / fewest) : side / EXACT_SEARCH;
        const Extent room = extent_grown(outer, step);
        const Grid coarse = grid_over(&room, step);
        if (!check_place(&outer, step, sculpt, err)
            || !search(&found, pose, sculpt, kernels, &coarse, err))
            return false;
        if (isinf(found.min[0]))
            return bounds_refuse_empty(sculpt, err);

        const double before = side;
        side = true_side(found, &outer, step);
        outer = extent_shared(outer, extent_grown(found, SHORTFALL * step));
        if (side > SIDE_SETTLED * before && (fits || side > GRID_LIMIT * wanted))
            break;
        side = extent_longest(&outer);
    }
    voxel = voxel > 0 ? voxel : to_six_digits(side / resolution);
    if (side > (GRID_LIMIT + 1) * voxel)
        return fail(err,
                    "%s: the sculpt is %.3g voxels long, past the limit of %d; use a larger voxel",
                    sculpt->name, side / voxel, GRID_LIMIT);
    outer = extent_grown(outer, voxel / 2);
    *grid = grid_over(&outer, voxel);
    return true;
}
