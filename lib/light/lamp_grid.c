#include "light/lamp_grid.h"

#include "base/memory.h"
#include "base/quantile.h"

/* About this many cells, while the rows hold no more than about MOST_NUMBERS. */
static const float CELLS_PER_LAMP = 128, MOST_NUMBERS = 3 << 20;
/* The fine middle of the grid leaves out this share of the lamps at each end of each axis. */
static const double OUTLIERS = 0.08;
/* How much a spot counts in a cell that its beam seems to miss. */
static const float OUTSIDE_BEAM = 0.003f;
/* Walls may hide the brightest lamps, and gloss shows far ones. So this share of the picks goes by
 * the root of the light, and this share to all lamps alike. */
static const float BY_ROOT = 0.2f, BY_LOT = 0.01f;

typedef struct Span {
    float middle, half;
} Span;

/* `values` is room for one number a lamp. */
static Span span_along(vec3 axis, float *values, const LampLight *lamps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = dot(axis, lamps[i].at);
    const float low = quantile(values, count, OUTLIERS),
                high = quantile(values, count, 1 - OUTLIERS);
    return (Span){(low + high) / 2, (high - low) / 2};
}

static void lay_out(LampGrid *grid, float *values, const LampLight *lamps, size_t count)
{
    const Span x = span_along(vec3(1, 0, 0), values, lamps, count),
               y = span_along(vec3(0, 1, 0), values, lamps, count),
               z = span_along(vec3(0, 0, 1), values, lamps, count);
    /* Lamps light what lies about as far from them as they lie from one another. */
    const float longest = maxf(maxf(x.half, y.half), maxf(z.half, 1e-6f));
    const float margin = 2 * longest / sqrtf((float)count);
    const vec3 scale = vec3(x.half + margin, y.half + margin, z.half + margin);
    const float cells = minf(CELLS_PER_LAMP * (float)count, MOST_NUMBERS / (float)count);
    const vec3 shape = scale3(scale, 1 / longest);
    const vec3 across = scale3(shape, cbrtf(cells / (shape.x * shape.y * shape.z)));
    *grid = (LampGrid){.centre = {x.middle, y.middle, z.middle},
                       .scale = scale3(scale, 1.3f),
                       .cells = {ceilf(across.x), ceilf(across.y), ceilf(across.z)}};
}

/* The inverse of lamp_grid_share(). The outermost cells, which are endless, are cut short. */
static float place_of(float cell, float cells, float centre, float scale)
{
    const float t = 2 * clampf(cell, 0.25f, cells - 0.25f) / cells - 1;
    return centre + scale * t / sqrtf(1 - t * t);
}

static vec3 corner_of(const LampGrid *grid, vec3 cell)
{
    return vec3(place_of(cell.x, grid->cells.x, grid->centre.x, grid->scale.x),
                place_of(cell.y, grid->cells.y, grid->centre.y, grid->scale.y),
                place_of(cell.z, grid->cells.z, grid->centre.z, grid->scale.z));
}

/* About how much light a lamp brings to a ball. */
static float light_in(const LampLight *lamp, vec3 centre, float radius)
{
    const vec3 apart = sub3(centre, lamp->at);
    const float square = dot(apart, apart), far = sqrtf(square);
    const float aside = length(sub3(apart, scale3(lamp->beam.z, far)));
    const float light = (lamp->colour.x + lamp->colour.y + lamp->colour.z)
                        / (square + 0.3f * radius * radius + lamp->radius * lamp->radius);
    return clampf(aside > lamp->edge * far + 1.2f * radius ? OUTSIDE_BEAM * light : light, 1e-30f,
                  1e30f);
}

/* Scales shares that add up to 1 into chances that add up to LAMP_PICKS. A chance that would pass 1
 * stops there, and the others gain what is left over. */
static void share_out(float *shares, size_t count)
{
    float gain = LAMP_PICKS;
    for (uint round = 1; round < LAMP_PICKS; round++) {
        float sure = 0, rest = 0;
        for (size_t i = 0; i < count; i++) {
            sure += gain * shares[i] >= 1 ? 1.0f : 0;
            rest += gain * shares[i] >= 1 ? 0 : shares[i];
        }
        if (sure == 0 || sure >= LAMP_PICKS)
            break;
        gain = (LAMP_PICKS - sure) / rest;
    }
    for (size_t i = 0; i < count; i++)
        shares[i] = minf(gain * shares[i], 1);
}

static void fill_row(float *row, const LampLight *lamps, size_t count, vec3 low, vec3 high)
{
    const vec3 centre = scale3(add3(low, high), 0.5f);
    const float radius = length(sub3(high, centre));
    float *shares = row + 1, lights = 0, roots = 0;
    for (size_t i = 0; i < count; i++) {
        shares[i] = light_in(&lamps[i], centre, radius);
        lights += shares[i];
        roots += sqrtf(shares[i]);
    }
    const float by_light = (1 - BY_ROOT - BY_LOT) / lights, by_root = BY_ROOT / roots;
    for (size_t i = 0; i < count; i++)
        shares[i] = by_light * shares[i] + by_root * sqrtf(shares[i]) + BY_LOT / (float)count;
    share_out(shares, count);

    double whole = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        whole += shares[i];
    row[0] = 0;
    for (size_t i = 0; i < count; i++)
        shares[i] = (float)((sum += shares[i]) * (LAMP_PICKS / whole));
}

float *lamp_grid_build(LampGrid *grid, const LampLight *lamps, size_t count, Error *err)
{
    float *values = memory_array(count, sizeof *values, err);
    if (!values)
        return NULL;
    lay_out(grid, values, lamps, count);
    free(values);

    const size_t cells = lamp_grid_cells(grid);
    const size_t across = (size_t)grid->cells.x, up = (size_t)grid->cells.y;
    float *rows = memory_array(cells * (count + 1), sizeof *rows, err);
    if (!rows)
        return NULL;
#pragma omp parallel for if (cells * count > 50000)
    for (size_t i = 0; i < cells; i++) {
        const size_t row = i / across, layer = row / up;
        const vec3 cell = vec3((float)(i % across), (float)(row % up), (float)layer);
        fill_row(rows + i * (count + 1), lamps, count, corner_of(grid, cell),
                 corner_of(grid, add3(cell, vec3(1, 1, 1))));
    }
    return rows;
}
