#include "mesh/sheets.h"

#include "splat/lanes.h"

#define DAMPING 0.04f /* planes that are within about ten degrees count as one */
#define MISFIT 0.02f  /* the most squared distance from its planes at which a vertex may stray */

/* A sharp edge or corner often passes between the samples, so that the cell which finds it is not
 * the one that holds it. A vertex may stray this far from its cell to reach it. */
#define STRAY 1.25f

#define SAMPLE_ERROR 0.04f /* of a stored distance and a vertex together */

enum { REFINEMENTS = 4 };

/* A symmetric matrix. `across` is yz, zx and xy. */
typedef struct Symmetric {
    vec3 diagonal, across;
} Symmetric;

/* The sum of the squared distances from x to some planes is x·Ax - 2b·x + c. */
typedef struct Fit {
    Symmetric a;
    vec3 b;
    float c;
    float count;
    vec3 points; /* the sum of the crossings, about the cell's corner 0 */
    vec3 light;  /* and of their sRGB colours squared, which is nearly linear */
} Fit;

static inline vec3 symmetric_apply(Symmetric m, vec3 v)
{
    return vec3(m.diagonal.x * v.x + m.across.z * v.y + m.across.y * v.z,
                m.across.z * v.x + m.diagonal.y * v.y + m.across.x * v.z,
                m.across.y * v.x + m.across.x * v.y + m.diagonal.z * v.z);
}

static inline Symmetric damped_inverse(Symmetric m)
{
    const vec3 d = add3(m.diagonal, vec3(DAMPING, DAMPING, DAMPING)), o = m.across;
    const vec3 diagonal = vec3(d.y * d.z - o.x * o.x, d.z * d.x - o.y * o.y, d.x * d.y - o.z * o.z);
    const vec3 across = vec3(o.y * o.z - o.x * d.x, o.z * o.x - o.y * d.y, o.x * o.y - o.z * d.z);
    const float scale = 1 / (d.x * diagonal.x + o.z * across.z + o.y * across.y);
    return (Symmetric){scale3(diagonal, scale), scale3(across, scale)};
}

static inline float step_on(uint32_t edge, uint32_t axis, float along)
{
    return edge / 4 == axis ? along : (float)(edge_corner(edge) >> axis & 1);
}

static inline Fit fit_with(Fit fit, const Sheets *sheets, int row, uint32_t edge)
{
    const uint32_t crossing = sheets->crossings[edge][row], colour = sheets->colours[edge][row];
    const float weight = (float)(int32_t)(sheets->edges[row] >> edge & 1);
    const float along = crossing_along(crossing);
    const vec3 p = vec3(step_on(edge, 0, along), step_on(edge, 1, along), step_on(edge, 2, along));
    const vec3 n = scale3(crossing_normal(crossing), weight);
    const vec3 srgb =
        vec3(byte_fraction(colour, 0), byte_fraction(colour, 1), byte_fraction(colour, 2));
    const float offset = dot(n, p);
    fit.a.diagonal = add3(fit.a.diagonal, mul3(n, n));
    fit.a.across = add3(fit.a.across, vec3(n.y * n.z, n.z * n.x, n.x * n.y));
    fit.b = add3(fit.b, scale3(n, offset));
    fit.c += offset * offset;
    fit.count += weight;
    fit.points = add3(fit.points, scale3(p, weight));
    fit.light = add3(fit.light, scale3(mul3(srgb, srgb), weight));
    return fit;
}

/* The share of a move from inside the cell that stays inside it, along one axis. */
static inline float share_inside(float from, float move)
{
    return minf((move > 0 ? 1 - from : from) / (absf(move) + 1e-9f), 1);
}

/* Lanes3 about a cell's corner 0. */
typedef struct Solution {
    vec3 best, inside; /* the second is as far towards the first as the cell allows */
    uint32_t strays;   /* 1 if they differ, and the first fits its planes and is within reach */
} Solution;

/* Damped steps from the mean of the crossings reach a sharp feature, and leave alone the directions
 * that the planes hardly fix. */
static inline Solution fit_solve(Fit fit)
{
    const Symmetric inverse = damped_inverse(fit.a);
    const vec3 mean = scale3(fit.points, 1 / fit.count);
    vec3 x = mean;
    UNROLL
    for (int i = 0; i < REFINEMENTS; i++)
        x = add3(x, symmetric_apply(inverse, sub3(fit.b, symmetric_apply(fit.a, x))));

    const float misfit = dot(x, sub3(symmetric_apply(fit.a, x), scale3(fit.b, 2))) + fit.c;
    const float stray = maxf(absf(x.x - 0.5f), maxf(absf(x.y - 0.5f), absf(x.z - 0.5f))) - 0.5f;
    const vec3 move = sub3(x, mean);
    const float share = minf(share_inside(mean.x, move.x),
                             minf(share_inside(mean.y, move.y), share_inside(mean.z, move.z)));
    return (Solution){x, add3(mean, scale3(move, share)),
                      (misfit < MISFIT) & (stray > 0) & (stray < STRAY)};
}

/* Planes from curved faces can meet far from the surface. That shows in a sample that is farther
 * from the surface than from this point, which is in voxels from the tile's first sample. */
static bool may_be_on_surface(const Site *site, vec3 p)
{
    const vec3 low = vec3(floorf(p.x), floorf(p.y), floorf(p.z));
    for (int32_t i = 0; i < 8; i++) {
        const int32_t x = (int32_t)low.x + (i & 1), y = (int32_t)low.y + (i >> 1 & 1);
        const int32_t z = (int32_t)low.z + (i >> 2);
        const uint32_t brick = tile_find(&(const Tile *){site->tile}, x >> 2, y >> 2, z >> 2);
        if (brick == NO_BRICK
            || absf(brick_distance(bricks_at(site->bricks, brick), sample_at(x, y, z)))
                   > length(sub3(p, vec3((float)x, (float)y, (float)z))) + SAMPLE_ERROR)
            return false;
    }
    return true;
}

/* Readers of STL weld vertices by position, so no two may be equal. Each is a whole number of
 * grains, whose lowest three bits tell apart its cell, among those within its reach, and its sheet.
 * Three cells round an edge then cannot have their vertices on one line, either. */
static inline float on_lattice(int32_t cell, float within, uint32_t sheet_bit, float grain)
{
    const float coarse = floorf((within + BRICK_OFFSET) * (0.125f / grain));
    const int32_t fine = (cell & 3) + 4 * (int32_t)(sheet_bit & 1);
    return (float)cell + (8 * coarse + (float)fine) * grain;
}

static inline vec3 position_of(const Sheets *sheets, int row, vec3 within, const Site *site)
{
    const uint32_t sheet = sheets->numbers[row] >> 8;
    return vec3(
        on_lattice(site->first[0] + sheets->cells[0][row], within.x, sheet, site->grain),
        on_lattice(site->first[1] + sheets->cells[1][row], within.y, sheet / 2, site->grain),
        on_lattice(site->first[2] + sheets->cells[2][row], within.z, 0, site->grain));
}

VECTORISED void sheets_place(Vertex *out, const Sheets *sheets, int count, const Site *site)
{
    Lanes3 best, positions;
    uint32_t bytes[LANES], strays[LANES];
    for (int row = 0; row < LANES; row++) {
        Fit fit = {0};
        UNROLL
        for (uint32_t edge = 0; edge < CELL_EDGES; edge++)
            fit = fit_with(fit, sheets, row, edge);
        const Solution solution = fit_solve(fit);
        lane_set(&best, row, solution.best);
        lane_set(&positions, row, position_of(sheets, row, solution.inside, site));
        strays[row] = solution.strays;
        const vec3 light = scale3(fit.light, 1 / fit.count);
        bytes[row] = quantise(sqrtf(light.x), 255) | quantise(sqrtf(light.y), 255) << 8
                     | quantise(sqrtf(light.z), 255) << 16 | sheets->numbers[row] << 24;
    }
    for (int row = 0; row < count; row++) {
        out[row].position = lane_get(&positions, row);
        memcpy((uint8_t *)&out[row] + offsetof(Vertex, colour), &bytes[row], sizeof *bytes);
        if (strays[row]) {
            const vec3 cell = vec3((float)sheets->cells[0][row], (float)sheets->cells[1][row],
                                   (float)sheets->cells[2][row]);
            if (may_be_on_surface(site, add3(cell, lane_get(&best, row))))
                out[row].position = position_of(sheets, row, lane_get(&best, row), site);
        }
    }
}
