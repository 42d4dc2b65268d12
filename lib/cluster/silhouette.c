#include "cluster/silhouette.h"

#include "base/memory.h"
#include "base/simd.h"
#include "splat/disc.h"

enum { SIDE = SILHOUETTE_SIDE, BLOCK = 64 };

static const float MIDDLE = (SIDE - 1) / 2.0f;

/* Columns of ellipses, in pixels. */
typedef struct Ellipses {
    float x[BLOCK], y[BLOCK];
    float height[BLOCK]; /* half of it; negative if the puck faces away */
    float width[BLOCK];  /* half of the row through its centre */
    float lean[BLOCK];   /* of the rows' middles */
} Ellipses;

static float reach_along(vec3 halves, vec3 axis)
{
    return halves.x * absf(axis.x) + halves.y * absf(axis.y) + halves.z * absf(axis.z);
}

/* Rows run along the longest edge, so that a rod or a plate seen edge on gets them all. */
VECTORISED void vantage_set(Vantage *vantage, vec3 way, vec3 halves)
{
    const vec3 edges[] = {cross(way, vec3(halves.x, 0, 0)), cross(way, vec3(0, halves.y, 0)),
                          cross(way, vec3(0, 0, halves.z))};
    vec3 longest = edges[0];
    for (int i = 1; i < 3; i++)
        longest = length(edges[i]) > length(longest) ? edges[i] : longest;
    const vec3 down = normalize(longest), across = cross(down, way);
    const float width = 2 * reach_along(halves, across) / SIDE,
                height = 2 * reach_along(halves, down) / SIDE;

    *vantage =
        (Vantage){way, scale3(across, 1 / width), scale3(down, 1 / height), width * height, {0}};
    for (int y = 0; y < SIDE; y++) {
        uint64_t row = 0;
#pragma omp simd reduction(| : row)
        for (int x = 0; x < SIDE; x++) {
            const vec3 place = add3(scale3(across, ((float)x - MIDDLE) * width),
                                    scale3(down, ((float)y - MIDDLE) * height));
            row |= (uint64_t)casing_meets(halves, way, cross(place, way)) << x;
        }
        vantage->casing[y] = row;
    }
}

static void project(Ellipses *out, const Vantage *vantage, const Puck *pucks, int count)
{
    const vec3 way = vantage->way, x = vantage->x, y = vantage->y;
    for (int i = 0; i < count; i++) {
        const Puck *p = &pucks[i];
        const float away = dot(p->normal, way), nx = dot(p->normal, x), ny = dot(p->normal, y);
        out->height[i] = -1;
        if (!p->is_two_sided && away >= FACING_SLACK)
            continue;
        const float sink = p->sinks ? p->thickness * p->radius * disc_sinking(away * away) : 0;
        const float flat = 1 - p->thickness * p->thickness;
        const float xx = dot(x, x) - flat * nx * nx, xy = -flat * nx * ny,
                    yy = dot(y, y) - flat * ny * ny;
        out->x[i] = MIDDLE + dot(p->centre, x) - sink * nx;
        out->y[i] = MIDDLE + dot(p->centre, y) - sink * ny;
        out->height[i] = p->radius * sqrtf(yy);
        out->lean[i] = xy / yy;
        out->width[i] = p->radius * sqrtf(xx - xy * out->lean[i]);
    }
}

/* How many of a row's or a column's pixels lie before a place. */
static int pixels_before(float place)
{
    return (int)clampf(place + 1, 0, SIDE);
}

static uint64_t bits_before(float place)
{
    const int count = pixels_before(place);
    return count < SIDE ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static void fill(uint64_t *rows, const Ellipses *e, int i)
{
    const int end = pixels_before(e->y[i] + e->height[i]);
    for (int y = pixels_before(e->y[i] - e->height[i]); y < end; y++) {
        const float down = (float)y - e->y[i], share = down / e->height[i];
        const float middle = e->x[i] + down * e->lean[i],
                    half = e->width[i] * sqrtf(maxf(1 - share * share, 0));
        rows[y] |= bits_before(middle + half) ^ bits_before(middle - half);
    }
}

VECTORISED float silhouette_area(const Vantage *vantage, const Puck *pucks, size_t count)
{
    uint64_t rows[SIDE] = {0};
    for (size_t first = 0; first < count; first += BLOCK) {
        const int some = (int)LESSER(count - first, BLOCK);
        Ellipses ellipses;
        project(&ellipses, vantage, pucks + first, some);
        for (int i = 0; i < some; i++)
            if (ellipses.height[i] > 0)
                fill(rows, &ellipses, i);
    }
    int pixels = 0;
    for (int y = 0; y < SIDE; y++)
        pixels += __builtin_popcountll(rows[y] & vantage->casing[y]);
    return (float)pixels * vantage->pixel_area;
}
