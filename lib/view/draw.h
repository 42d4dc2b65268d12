/* The rasteriser: it walks every instance's tree for each view, and draws the clusters that are
 * seen at the level that suits. What is drawn does not depend on how the device orders its work. */
#pragma once

#include "view/march.h"

/* So many instances hide enough of one another to repay a sketch of each shadow map. */
enum { DRAW_CROWD = 64 };

/* The caller sets `gpu`, and zeroes the rest. After a draw of one view, `visible` lists what
 * its marks refer to. */
typedef struct Rasteriser {
    Gpu *gpu;
    GpuBuffer views, tally, frontiers[2], verdicts, blocks, visible, patches, horizon;
    Marcher marcher;
} Rasteriser;

/* Records the drawing of a world's discs and bricks into each view's target, which holds a mark for
 * each pixel (see marks.glsl) and must have been cleared or masked. For fewer instances than
 * DRAW_CROWD, it may hold other marks. */
bool draw_discs(Rasteriser *rasteriser, const World *world, const View *views, size_t count,
                Error *err);

/* The same for one view, whatever marks its target holds. */
bool draw_over(Rasteriser *rasteriser, const World *world, const View *view, Error *err);

/* Makes a zeroed or earlier `horizon` fit a view whose target is cleared or masked, and leaves that
 * so. */
bool draw_guess(Rasteriser *rasteriser, const World *world, const View *view, GpuBuffer *horizon,
                Error *err);

/* Then draw_discs() for that view, skipping what is hidden; it may have gained other marks. It is
 * quickest when the view is much like the last that had the horizon, but the marks do not depend on
 * that. A view whose `detail` is zero skips nothing, and gets the finest splats. */
bool draw_camera(Rasteriser *rasteriser, const World *world, const View *view,
                 const GpuBuffer *horizon, Error *err);

/* draw_discs(), but each target is a grid of one-bit voxels; see grid.glsl. */
bool draw_voxels(Rasteriser *rasteriser, const World *world, const View *views, size_t count,
                 Error *err);

/* What draw_voxels() ends with: it notes the room about each empty brick of a grid. */
void draw_measure_room(Gpu *gpu, const View *grid);

/* draw_discs(), but each view is a lamp's; see paraboloid.glsl. */
bool draw_paraboloids(Rasteriser *rasteriser, const World *world, const View *views, size_t count,
                      Error *err);

/* Records a copy of the Totals of all draws so far. */
void draw_copy_totals(const Rasteriser *rasteriser, const GpuBuffer *to, size_t offset);

/* Fails if those totals show that a list was too short. */
bool draw_check_totals(const Totals *totals, Error *err);
