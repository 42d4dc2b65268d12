/* Choosing the grid, and sharing it among threads: triangles are sorted into blocks, and those of
 * a large block again into tiles. */
#include "soup/voxelise.h"

#include <omp.h>

#include "base/threads.h"
#include "soup/tile.h"
#include "splat/box.h"
#include "splat/kdtree.h"

enum {
    SLICES = 64,
    SLICE_TRIANGLES = 4096, /* at least, so that a small mesh needs few counters */
    BLOCKS = 32,            /* along a side, at most */
    ROUND_BLOCKS = 512,     /* whose splats are held before they join the rest */
};

/* Where the mesh's box begins on the grid. Faces at round distances from there then lie clear of
 * the borders between voxels, where rounding would choose a side for them. */
static const double INSET = 1.03;

typedef struct Measure {
    double low[3], high[3];
    double area, length; /* the second of each triangle's longest edge */
    size_t dropped;
} Measure;

#define MEASURE_EMPTY \
    ((Measure){.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}})

typedef struct Job {
    Layout layout;
    Measure measure;
    double voxel;
    Point corner; /* of the grid, about the head's origin */
    Bins blocks;
    Tile **tiles; /* one for each thread that has needed one */
} Job;

/* The grid's zero is `corner` in the file's space. */
static void lay_out(Layout *layout, Point corner, double voxel)
{
    const Soup *soup = layout->soup;
    const Affine to_grid = affine_place(point_scale(corner, -1 / voxel), (Point){0},
                                        point_scale((Point){1, 1, 1}, 1 / voxel));
    uint32_t first = 0;
    for (size_t i = 0; i < soup->copy_count; i++) {
        const Shell *shell = &soup->shells[soup->copies[i].shell];
        const Affine *place = &soup->copies[i].place;
        const bool mirrors = affine_determinant(place) < 0;
        const double side = mirrors ? -1 : 1;
        const Affine cofactors = {point_scale(point_cross(place->y, place->z), side),
                                  point_scale(point_cross(place->z, place->x), side),
                                  point_scale(point_cross(place->x, place->y), side),
                                  {0, 0, 0}};
        layout->copies[i] =
            (Placed){shell, affine_compose(&to_grid, place), cofactors, mirrors, first};
        layout->has_sheer |= shell->skin.alpha == ALPHA_BLENDS;
        first += (uint32_t)shell->triangle_count;
    }
    layout->copies[soup->copy_count].first = first;
}

static void measure_join(Measure *sum, const Measure *part)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        sum->low[axis] = LESSER(sum->low[axis], part->low[axis]);
        sum->high[axis] = GREATER(sum->high[axis], part->high[axis]);
    }
    sum->area += part->area;
    sum->length += part->length;
    sum->dropped += part->dropped;
}

static Measure measure_slice(const Layout *layout, size_t first, size_t end)
{
    Measure sum = MEASURE_EMPTY;
    Facet facet = {0};
    for (size_t i = first; i < end; i++) {
        facet_fetch(&facet, layout, (uint32_t)i);
        if (!facet_measure(&facet)) {
            sum.dropped += isfinite(facet.area) ? 0 : 1;
            continue;
        }
        Measure one = {.area = facet.area, .length = facet.longest};
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            double range[2];
            facet_range(range, &facet, axis);
            one.low[axis] = range[0];
            one.high[axis] = range[1];
        }
        measure_join(&sum, &one);
    }
    return sum;
}

static bool measure(Job *job, Error *err)
{
    const Soup *soup = job->layout.soup;
    const size_t count = soup->triangle_count;
    Measure slices[SLICES];
    lay_out(&job->layout, (Point){0}, 1);
#pragma omp parallel for schedule(dynamic) if (count > SLICE_TRIANGLES)
    for (size_t i = 0; i < SLICES; i++)
        slices[i] = measure_slice(&job->layout, count * i / SLICES, count * (i + 1) / SLICES);
    job->measure = MEASURE_EMPTY;
    for (size_t i = 0; i < SLICES; i++)
        measure_join(&job->measure, &slices[i]);
    return job->measure.area > 0
           || fail(err, "%s: it holds no faces with any area; export it again with its surfaces",
                   soup->name);
}

static bool choose_voxel(Job *job, Fineness fineness, Error *err)
{
    const Measure *m = &job->measure;
    const char *name = job->layout.soup->name;
    double longest = 0, farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, m->high[axis] - m->low[axis]);
        farthest = fmax(farthest, fmax(-m->low[axis], m->high[axis]));
    }
    if (farthest > KD_COORDINATE_LIMIT || longest < GREATER(farthest * 1e-11, 1e-15))
        return fail(err,
                    "%s: it is %g long and %g from the origin, past the limit of a float; "
                    "check its units",
                    name, longest, farthest);

    const double usual = fmax(longest / VOXELISE_RESOLUTION, sqrt(m->area / VOXELISE_USUAL_SPLATS));
    const double voxel = job->voxel = fineness.resolution  ? longest / fineness.resolution
                                      : fineness.voxel > 0 ? fineness.voxel
                                                           : usual;
    if (longest / voxel > VOXELISE_GRID_LIMIT + 0.5)
        return fail(err, "%s: %.0f voxels along a side pass the limit of %d; use a larger voxel",
                    name, longest / voxel, VOXELISE_GRID_LIMIT);
    /* A long, thin triangle is work even though it has no area. */
    return (m->area / (voxel * voxel) <= POINTS_LIMIT && m->length / voxel <= 4.0 * POINTS_LIMIT)
           || fail(err, "%s: its triangles pass the limit of %d splats; use a larger voxel", name,
                   POINTS_LIMIT);
}

/* The origin is zero, unless the mesh is much further from there than it is long. */
static void place_grid(Job *job, StreamHead *head)
{
    const Measure *m = &job->measure;
    const Point low = {m->low[0], m->low[1], m->low[2]},
                high = {m->high[0], m->high[1], m->high[2]};
    const Point size = point_sub(high, low), middle = point_add(low, point_scale(size, 0.5));
    const Point origin = point_length(middle) > 4 * point_length(size) ? middle : (Point){0};
    const Point corner = point_sub(low, point_scale((Point){1, 1, 1}, INSET * job->voxel));
    memcpy(head->origin, &origin, sizeof head->origin);
    head->voxel = job->voxel;
    job->corner = point_sub(corner, origin);
    lay_out(&job->layout, corner, job->voxel);

    Bins *blocks = &job->blocks;
    const Point voxels = point_add(point_scale(size, 1 / job->voxel), (Point){2, 2, 2});
    blocks->first.side =
        TILE_VOXELS
        * (int32_t)ceil(fmax(voxels.x, fmax(voxels.y, voxels.z)) / (TILE_VOXELS * BLOCKS));
    for (int axis = 0; axis < 3; axis++)
        blocks->counts[axis] = (int32_t)ceil(point_along(voxels, axis) / blocks->first.side);
    blocks->slices = LESSER(DIVIDE_UP(job->layout.soup->triangle_count, SLICE_TRIANGLES), SLICES);
}

static bool splat_tile(Points *points, const Job *job, const Bins *bins, size_t bin, Error *err)
{
    Tile **own = &job->tiles[omp_get_thread_num()];
    const Roll roll = bins_roll(bins, bin);
    if (roll.count == 0)
        return true;
    if (!*own && !(*own = memory_zeroed(1, sizeof(Tile), err)))
        return false;
    (*own)->layout = &job->layout;
    (*own)->cube = bins_cube(bins, bin);
    tile_gather(*own, roll);
    return tile_emit(points, *own, job->corner, job->voxel, err);
}

static void splat_block(Points *points, const Job *job, size_t block, Error *err)
{
    const int32_t side = job->blocks.first.side / TILE_VOXELS;
    points->count = 0;
    if (side == 1) {
        splat_tile(points, job, &job->blocks, block, err);
        return;
    }
    Bins tiles = {
        .first = bins_cube(&job->blocks, block), .counts = {side, side, side}, .slices = 1};
    tiles.first.side = TILE_VOXELS;
    bool ok = bins_fill(&tiles, &job->layout, bins_roll(&job->blocks, block), err);
    for (size_t tile = 0; ok && tile < bins_count(&tiles); tile++)
        ok = splat_tile(points, job, &tiles, tile, err);
    bins_free(&tiles);
}

static bool join(Points *points, Box *box, const Points *parts, size_t count, const Job *job,
                 Error *err)
{
    size_t starts[ROUND_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        starts[i] = points->count;
        points->count += parts[i].count;
    }
    if (points->count > POINTS_LIMIT)
        return fail(err, "%s: it passes the limit of %d splats; use a larger voxel",
                    job->layout.soup->name, POINTS_LIMIT);
    if (!RESERVE(points->splats, points->capacity, points->count, err))
        return false;
    Box all = *box;
#pragma omp parallel for schedule(dynamic, 4) reduction(join : all)
    for (size_t i = 0; i < count; i++) {
        for (size_t s = 0; s < parts[i].count; s++) {
            points->splats[starts[i] + s] = parts[i].splats[s];
            all = box_with(all, parts[i].splats[s].position);
        }
    }
    *box = all;
    return true;
}

static bool splat_blocks(Voxelised *out, const Job *job, Report *report, Error *err)
{
    const size_t total = bins_count(&job->blocks);
    Points parts[ROUND_BLOCKS] = {0};
    Box box = BOX_EMPTY;
    for (size_t next = 0; next < total && !err->failed;) {
        size_t round[ROUND_BLOCKS], count = 0;
        for (; next < total && count < ROUND_BLOCKS; next++)
            if (bins_roll(&job->blocks, next).count > 0)
                round[count++] = next;
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < count; i++)
            splat_block(&parts[i], job, round[i], err);
        if (!err->failed && join(out->points, &box, parts, count, job, err))
            report_progress(report, 0.3 + 0.6 * (double)next / (double)total);
    }
    for (size_t i = 0; i < ROUND_BLOCKS; i++)
        points_free(&parts[i]);
    out->head->min = box.min;
    out->head->max = box.max;
    return !err->failed
           && (out->points->count > 0
               || fail(err, "%s: all of it is transparent; check its materials' alpha",
                       job->layout.soup->name));
}

bool soup_voxelise(Voxelised *out, Soup *soup, Fineness fineness, Report *report, Error *err)
{
    double since = report_now();
    Tile *tiles[THREADS_LIMIT] = {0};
    Job job = {
        .layout = {.soup = soup, .copies = memory_array(soup->copy_count + 1, sizeof(Placed), err)},
        .tiles = tiles};
    bool ok = job.layout.copies && measure(&job, err) && choose_voxel(&job, fineness, err);
    if (ok) {
        place_grid(&job, out->head);
        ok = bins_fill(&job.blocks, &job.layout, (Roll){NULL, soup->triangle_count}, err);
    }
    report_lap(report, "sort", &since);
    ok = ok && soup_decode(soup, err);
    report_lap(report, "textures", &since);
    ok = ok && splat_blocks(out, &job, report, err);
    report_lap(report, "surface", &since);
    report_count(report, "triangles", (double)soup->triangle_count);
    out->dropped = job.measure.dropped;

    for (size_t i = 0; i < THREADS_LIMIT; i++)
        free(tiles[i]);
    bins_free(&job.blocks);
    free(job.layout.copies);
    return ok;
}
