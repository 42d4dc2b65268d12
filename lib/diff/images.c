/* Comparing pictures by their worst small region, noise aside.
 *
 * A region differs by as much of the gap between its two means as noise cannot explain. Noise is
 * judged by how the difference jumps from one pixel to the next, which a real change does only
 * along its outline. Means are taken in linear light, where a renderer's noise has no bias. */
#include "base/memory.h"
#include "diff/diff.h"

enum { CHANNELS = 4, CELL_SIDE = 4, SCALES = 4 };

/* Standard errors. Chance passes this in far less than one region of a large picture. */
static const double sureness = 5.5;

/* Sums over a square of pixels. A region is two cells by two, so regions overlap by half. */
typedef struct Cell {
    double first[CHANNELS], difference[CHANNELS];
    double jumps[2][CHANNELS]; /* squared; across, and down */
    double pixels;
} Cell;

typedef struct Grid {
    Cell *cells;
    float *gaps; /* of the region that starts at each cell */
    uint32_t width, height, side;
} Grid;

/* Premultiplied. What is not finite becomes too large to pass for any light. */
static inline void load(float out[CHANNELS], Pixel p)
{
    const float channels[CHANNELS] = {p.red * p.alpha, p.green * p.alpha, p.blue * p.alpha,
                                      p.alpha};
    for (int c = 0; c < CHANNELS; c++)
        out[c] = absf(channels[c]) < 1e18f ? channels[c] : 1e18f;
}

static inline void subtract(float out[CHANNELS], const Image *a, const Image *b, size_t i)
{
    float other[CHANNELS];
    load(out, a->pixels[i]);
    load(other, b->pixels[i]);
    for (int c = 0; c < CHANNELS; c++)
        out[c] -= other[c];
}

/* A broken pixel is never noise. */
static inline float squared_jump(float jump)
{
    return absf(jump) < 1e17f ? jump * jump : 0;
}

static void add_pixel(Cell *cell, const Image *a, const Image *b, uint32_t x, uint32_t y)
{
    const size_t i = (size_t)y * a->size.width + x;
    float first[CHANNELS], here[CHANNELS], across[CHANNELS], down[CHANNELS];
    load(first, a->pixels[i]);
    subtract(here, a, b, i);
    subtract(across, a, b, x + 1 < a->size.width ? i + 1 : i);
    subtract(down, a, b, y + 1 < a->size.height ? i + a->size.width : i);
    for (int c = 0; c < CHANNELS; c++) {
        cell->first[c] += first[c];
        cell->difference[c] += here[c];
        cell->jumps[0][c] += squared_jump(across[c] - here[c]);
        cell->jumps[1][c] += squared_jump(down[c] - here[c]);
    }
    cell->pixels++;
}

static bool grid_create(Grid *grid, ImageSize size, uint32_t side, Error *err)
{
    *grid = (Grid){
        .width = DIVIDE_UP(size.width, side), .height = DIVIDE_UP(size.height, side), .side = side};
    const size_t count = (size_t)grid->width * grid->height;
    grid->cells = memory_zeroed(count, sizeof *grid->cells, err);
    grid->gaps = memory_array(count, sizeof *grid->gaps, err);
    return grid->cells && grid->gaps;
}

static void sum_pixels(const Grid *grid, const Image *a, const Image *b)
{
#pragma omp parallel for
    for (uint32_t row = 0; row < grid->height; row++)
        for (uint32_t y = row * CELL_SIDE; y < LESSER((row + 1) * CELL_SIDE, a->size.height); y++)
            for (uint32_t x = 0; x < a->size.width; x++)
                add_pixel(&grid->cells[(size_t)row * grid->width + x / CELL_SIDE], a, b, x, y);
}

static Cell region_at(const Grid *grid, uint32_t left, uint32_t top)
{
    Cell sum = {0};
    for (uint32_t y = top; y < LESSER(top + 2, grid->height); y++) {
        for (uint32_t x = left; x < LESSER(left + 2, grid->width); x++) {
            const Cell *cell = &grid->cells[(size_t)y * grid->width + x];
            for (int c = 0; c < CHANNELS; c++) {
                sum.first[c] += cell->first[c];
                sum.difference[c] += cell->difference[c];
                sum.jumps[0][c] += cell->jumps[0][c];
                sum.jumps[1][c] += cell->jumps[1][c];
            }
            sum.pixels += cell->pixels;
        }
    }
    return sum;
}

/* sRGB, carried on to negative numbers, and as a logarithm above white. */
static float shown(double linear)
{
    const float size = (float)fabs(linear);
    return copysignf(size <= 1 ? linear_to_srgb(size) : 1 + 0.44f * logf(size), (float)linear);
}

static float gap_of(const Cell *region, double errors)
{
    float gap = 0;
    for (int c = 0; c < CHANNELS; c++) {
        /* A jump has twice a pixel's variance. The rougher direction lets a jittered edge pass. */
        const double noise = sqrt(fmax(region->jumps[0][c], region->jumps[1][c]) / 2);
        const double sure = (fabs(region->difference[c]) - errors * noise) / region->pixels / 2;
        const double middle = (region->first[c] - region->difference[c] / 2) / region->pixels;
        if (sure > 0)
            gap = maxf(gap, shown(middle + sure) - shown(middle - sure));
    }
    return gap;
}

/* A region has two cells each way, unless the whole picture has only one. */
static bool starts_region(const Grid *grid, uint32_t x, uint32_t y)
{
    return (x == 0 || x + 1 < grid->width) && (y == 0 || y + 1 < grid->height);
}

/* Also sums the cells of the next coarser grid, if there is one. */
static void measure(Difference *out, const Grid *grid, const Grid *coarser, ImageSize size,
                    double errors)
{
#pragma omp parallel for
    for (uint32_t y = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++) {
            const Cell region = region_at(grid, x, y);
            grid->gaps[(size_t)y * grid->width + x] =
                starts_region(grid, x, y) ? gap_of(&region, errors) : 0;
            if (coarser && x % 2 == 0 && y % 2 == 0)
                coarser->cells[(size_t)y / 2 * coarser->width + x / 2] = region;
        }
    }
    for (uint32_t y = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++) {
            if (grid->gaps[(size_t)y * grid->width + x] > out->colour) {
                out->colour = grid->gaps[(size_t)y * grid->width + x];
                out->colour_at = vec3((float)LESSER((x + 1) * grid->side, size.width - 1),
                                      (float)LESSER((y + 1) * grid->side, size.height - 1), 0);
            }
        }
    }
}

/* The gap of the region whose middle is nearest to a pixel. */
static float gap_around(const Grid *grid, uint32_t x, uint32_t y)
{
    const uint32_t half = grid->side / 2;
    const uint32_t left =
        LESSER((GREATER(x, half) - half) / grid->side, GREATER(grid->width, 2) - 2);
    const uint32_t top =
        LESSER((GREATER(y, half) - half) / grid->side, GREATER(grid->height, 2) - 2);
    return grid->gaps[(size_t)top * grid->width + left];
}

static void paint_heat(uint32_t *heat, const Grid grids[SCALES], const Image *image,
                       float allowance)
{
#pragma omp parallel for
    for (uint32_t y = 0; y < image->size.height; y++) {
        for (uint32_t x = 0; x < image->size.width; x++) {
            const size_t i = (size_t)y * image->size.width + x;
            float gap = 0, seen[CHANNELS];
            for (int scale = 0; scale < SCALES; scale++)
                gap = maxf(gap, gap_around(&grids[scale], x, y));
            load(seen, image->pixels[i]);
            heat[i] = heat_colour(sqrtf(absf(seen[0] + seen[1] + seen[2]) / 3), gap, allowance);
        }
    }
}

bool diff_images(Difference *out, uint32_t *heat, const Image *a, const Image *b, float tolerance,
                 Error *err)
{
    *out = (Difference){0};
    Grid grids[SCALES] = {0};
    bool ok = true;
    for (int scale = 0; ok && scale < SCALES; scale++)
        ok = grid_create(&grids[scale], a->size, (uint32_t)CELL_SIDE << scale, err);
    if (ok) {
        sum_pixels(grids, a, b);
        for (int scale = 0; scale < SCALES; scale++)
            measure(out, &grids[scale], scale + 1 < SCALES ? &grids[scale + 1] : NULL, a->size,
                    sureness * minf(tolerance, 1));
        if (heat)
            paint_heat(heat, grids, a, DIFF_IMAGE_COLOUR * tolerance);
    }
    for (int scale = 0; scale < SCALES; scale++) {
        free(grids[scale].cells);
        free(grids[scale].gaps);
    }
    return ok;
}
