#include "cluster/silhouette.h"

#include "base/simd.h"
#include "splat/disc.h"

enum { SIDE = SILHOUETTE_SIDE };

static const float MIDDLE = (SIDE - 1) / 2.0f;

/* In pixels. */
typedef struct Ellipse {
    float x, y;
    float height; /* half of it */
    float width;  /* half of the row through its centre */
    float lean;   /* of the rows' middles */
} Ellipse;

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

static Ellipse project(const Vantage *vantage, const Puck *p)
{
    const vec3 x = vantage->x, y = vantage->y;
    const float away = dot(p->normal, vantage->way), nx = dot(p->normal, x), ny = dot(p->normal, y);
    const float sink = p->sinks ? p->thickness * p->radius * disc_sinking(away * away) : 0;
    const float flat = 1 - p->thickness * p->thickness;
    const float xx = dot(x, x) - flat * nx * nx, xy = -flat * nx * ny,
                yy = dot(y, y) - flat * ny * ny;
    const float lean = xy / yy;
    return (Ellipse){MIDDLE + dot(p->centre, x) - sink * nx, MIDDLE + dot(p->centre, y) - sink * ny,
                     p->radius * sqrtf(yy), p->radius * sqrtf(xx - xy * lean), lean};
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

static void fill(uint64_t *rows, Ellipse e)
{
    const int end = pixels_before(e.y + e.height);
    for (int y = pixels_before(e.y - e.height); y < end; y++) {
        const float down = (float)y - e.y, share = down / e.height;
        const float middle = e.x + down * e.lean,
                    half = e.width * sqrtf(maxf(1 - share * share, 0));
        rows[y] |= bits_before(middle + half) ^ bits_before(middle - half);
    }
}

VECTORISED float silhouette_area(const Vantage *vantage, const Puck *pucks, size_t count)
{
    uint64_t rows[SIDE] = {0};
    for (const Puck *p = pucks; p < pucks + count; p++)
        if (p->is_two_sided || dot(p->normal, vantage->way) < FACING_SLACK)
            fill(rows, project(vantage, p));
    int pixels = 0;
    for (int y = 0; y < SIDE; y++)
        pixels += __builtin_popcountll(rows[y] & vantage->casing[y]);
    return (float)pixels * vantage->pixel_area;
}
