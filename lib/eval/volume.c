#include "eval/volume.h"

#include "eval/band.h"

#define FINEST_GRAIN 0.004f
#define COARSEST_GRAIN 0.05f
#define GRAIN_PER_VOXEL 5e-7f /* about eight times a float's rounding */
#define THINNEST_GRAINS 5     /* a thinner shape is thickened, so that it cannot vanish */
#define FARTHEST 1e9          /* an edit, or a blend, beyond this many voxels is as good as there */

enum { NEAR_ORIGIN = 4096, ORIGIN_STEP = 1024 }; /* in voxels */
enum { MANY_EDITS = 10000 };                     /* that repay waking the threads */

Grid grid_over(const Extent *extent, double voxel)
{
    Grid grid = {.voxel = voxel, .extent = *extent};
    for (int axis = 0; axis < 3; axis++) {
        const double centre = (extent->min[axis] + extent->max[axis]) / 2 / voxel;
        if (fabs(centre) > NEAR_ORIGIN)
            grid.origin[axis] = round(centre / ORIGIN_STEP) * ORIGIN_STEP * voxel;
    }
    return grid;
}

static float in_voxels(double length, double scale)
{
    return (float)LESSER(GREATER(length * scale, -FARTHEST), FARTHEST);
}

static vec3 place_in_voxels(double x, double y, double z, const Grid *grid)
{
    const double scale = 1 / grid->voxel;
    return vec3(in_voxels(x - grid->origin[0], scale), in_voxels(y - grid->origin[1], scale),
                in_voxels(z - grid->origin[2], scale));
}

Style grid_style(const Grid *grid)
{
    const double *min = grid->extent.min, *max = grid->extent.max;
    return (Style){place_in_voxels(min[0], min[1], min[2], grid),
                   place_in_voxels(max[0], max[1], max[2], grid), SPLAT_APRON,
                   .voxel = (float)grid->voxel};
}

/* The style for bricks. A leaf is live if its farthest sample may be in the band, and its list
 * holds as far as its own samples probe. */
static Style band_style(Style style)
{
    const float corner = (BRICK_SIZE - 1) * HALF_DIAGONAL;
    const float radius = BRICK_SIZE * HALF_DIAGONAL;
    const vec3 margin = vec3(BRICK_BAND_OUTSIDE, BRICK_BAND_OUTSIDE, BRICK_BAND_OUTSIDE);
    style.band = corner + BRICK_BAND_OUTSIDE - radius;
    style.apron = corner + THIN_PROBE - radius;
    style.min = sub3(style.min, margin);
    style.max = add3(style.max, margin);
    return style;
}

static Edit edit_in_voxels(const PosedEdit *posed, const Grid *grid, float grain)
{
    const double scale = 1 / grid->voxel;
    const float thinnest = THINNEST_GRAINS * grain;
    Edit e = posed->edit;
    e.centre = place_in_voxels(posed->centre.x, posed->centre.y, posed->centre.z, grid);
    e.size = point_narrow(point_scale(point_from(e.size), scale));
    e.ridge = vec2(in_voxels(e.ridge.x, scale), in_voxels(e.ridge.y, scale));
    e.round = in_voxels(e.round, scale);
    e.blend = e.blend * scale < grain ? 0 : in_voxels(e.blend, scale);
    if (e.hollow > 0)
        e.hollow = clampf(in_voxels(e.hollow, scale), 2 * thinnest,
                          2 * in_voxels(posed->reach, scale) + 1);
    if (e.core == CORE_ELLIPSOID || e.core == CORE_OVAL || e.core == CORE_SUPER
        || e.core == CORE_PYRAMID)
        e.size = max3(e.size, vec3(thinnest, thinnest, thinnest));
    if (e.operation == EDIT_ADD)
        e.round += maxf(thinnest - in_voxels(posed->thinnest, scale), 0);
    return e;
}

static Piece piece_in_voxels(Piece piece, double scale)
{
    piece.start = point_narrow(point_scale(point_from(piece.start), scale));
    if (piece.flags & PIECE_BOX)
        piece.along = point_narrow(point_scale(point_from(piece.along), scale));
    piece.radius = in_voxels(piece.radius, scale);
    piece.run = in_voxels(piece.run, scale);
    piece.slack = in_voxels(piece.slack, scale);
    return piece;
}

/* The grain follows the largest number that a distance is the difference of. */
static bool find_grain(float *grain, const Pose *pose, const Grid *grid, Error *err)
{
    const Style box = grid_style(grid);
    const vec3 far = max3(scale3(box.min, -1), box.max);
    float largest = maxf(far.x, maxf(far.y, far.z));
    for (const PosedEdit *posed = pose->edits; posed < pose->edits + pose->count; posed++) {
        const float reach = in_voxels(posed->reach, 1 / grid->voxel);
        if (reach > EDIT_REACH_LIMIT)
            return text_fail(posed->line, err,
                             "this shape reaches past the limit of %d voxels; make it smaller",
                             EDIT_REACH_LIMIT);
        largest = maxf(largest, reach);
    }
    *grain = clampf(largest * GRAIN_PER_VOXEL, FINEST_GRAIN, COARSEST_GRAIN);
    return true;
}

bool volume_set(Volume *volume, const Pose *pose, const Grid *grid, Error *err)
{
    float grain = 0;
    if (!find_grain(&grain, pose, grid, err)
        || !RESERVE(volume->edits, volume->edit_capacity, pose->count, err)
        || !RESERVE(volume->entries, volume->entry_capacity, pose->count, err)
        || !RESERVE(volume->pieces, volume->piece_capacity, pose->piece_count, err))
        return false;
#pragma omp parallel for if (pose->count > MANY_EDITS)
    for (size_t i = 0; i < pose->count; i++) {
        volume->edits[i] = edit_in_voxels(&pose->edits[i], grid, grain);
        volume->entries[i] = (uint32_t)i;
    }
    for (size_t i = 0; i < pose->piece_count; i++)
        volume->pieces[i] = piece_in_voxels(pose->pieces[i], 1 / grid->voxel);

    const uint heat = volume->style.heat;
    volume->style = volume->for_bricks ? band_style(grid_style(grid)) : grid_style(grid);
    volume->style.heat = heat;
    volume->piece_count = pose->piece_count;
    volume->list =
        (List){{volume->edits}, {volume->pieces}, {volume->entries}, (uint)pose->count, grain};
    return true;
}

void volume_free(Volume *volume)
{
    free(volume->edits);
    free(volume->pieces);
    free(volume->entries);
    *volume = (Volume){0};
}
