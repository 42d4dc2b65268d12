#include "light/globe_light.h"

#include "base/memory.h"
#include "light/lighting.h"

/* A sun lies within this many radians of its brightest part, and is judged against a ring out to
 * RING. It is what stands out from twice that ring's light and the whole globe's mean. */
static const float SUN_REACH = 0.12f, RING = 0.17f;
static const double SUN_SHARE = 0.06; /* of all the light, at least */
enum { PEAK_SIDE = 8 };               /* a sun is sought in the brightest square of such texels */

static float brightness(vec3 colour)
{
    return colour.x + colour.y + colour.z;
}

/* The middle of the square that gives most light. */
static vec3 find_peak(double *whole, const Globe *globe)
{
    const ImageSize size = globe->size;
    vec3 peak = {0, 0, 1};
    float most = 0;
    *whole = 0;
    for (uint32_t top = 0; top < size.height; top += PEAK_SIDE) {
        const float angle = globe_texel_angle(size, top + PEAK_SIDE / 2);
        for (uint32_t left = 0; left < size.width; left += PEAK_SIDE) {
            float sum = 0;
            for (size_t y = top; y < top + PEAK_SIDE; y++)
                for (size_t x = left; x < left + PEAK_SIDE; x++)
                    sum += brightness(globe->texels[y * size.width + x]);
            *whole += sum * angle;
            if (sum > most)
                peak = globe_direction(size, (float)left + PEAK_SIDE / 2.0f,
                                       (float)top + PEAK_SIDE / 2.0f);
            most = maxf(most, sum);
        }
    }
    return peak;
}

/* What stands above a level, in a ring about a direction. */
typedef struct Excess {
    vec3 axis;
    float inner, outer, level;
    bool taken; /* out of the globe, as it is measured */

    Point colour, moment; /* times solid angles; the moment is of brightness and direction */
    double light, angle;
} Excess;

static Excess measure(Excess excess, Globe *globe)
{
    const ImageSize size = globe->size;
    const float inner = excess.inner > 0 ? cosf(excess.inner) : 2, outer = cosf(excess.outer);
    const float middle = panorama_place(excess.axis).y * (float)size.height,
                rows = excess.outer / PI * (float)size.height + 1;
    for (uint32_t y = (uint32_t)maxf(middle - rows, 0);
         y < LESSER((uint32_t)(middle + rows), size.height); y++) {
        const double angle = globe_texel_angle(size, y);
        for (uint32_t x = 0; x < size.width; x++) {
            const vec3 way = globe_direction(size, (float)x + 0.5f, (float)y + 0.5f);
            vec3 *texel = &globe->texels[(size_t)y * size.width + x];
            if (dot(way, excess.axis) < outer || dot(way, excess.axis) > inner)
                continue;
            const vec3 part =
                scale3(*texel, maxf(1 - excess.level / (brightness(*texel) + 1e-30f), 0));
            excess.colour = point_add(excess.colour, point_scale(point_from(part), angle));
            excess.moment = point_add(
                excess.moment, point_scale(point_unit(point_from(way)), brightness(part) * angle));
            excess.light += brightness(part) * angle;
            excess.angle += angle;
            *texel = excess.taken ? sub3(*texel, part) : *texel;
        }
    }
    return excess;
}

bool globe_take_sun(Light *sun, Globe *globe)
{
    double whole = 0;
    const vec3 peak = find_peak(&whole, globe);
    const Excess ring = measure((Excess){peak, SUN_REACH, .outer = RING}, globe);
    Excess spot = {peak, .outer = SUN_REACH,
                   .level = (float)(2 * ring.light / ring.angle + whole / (4 * M_PI))};
    if (!(measure(spot, globe).light > SUN_SHARE * whole))
        return false;
    spot.taken = true;
    spot = measure(spot, globe);

    /* Over a disc, the mean cosine from its middle is halfway between 1 and that of its rim. */
    const double rim = acos(fmin(2 * point_length(spot.moment) / spot.light - 1, 1));
    *sun = (Light){point_unit(spot.moment), point_scale(spot.colour, 1 / M_PI),
                   .size = fmax(rim * (360 / M_PI), 0.5)};
    return true;
}

/* Where running sums, which start from zero, pass a share of their end. */
static float invert(const float *sums, uint32_t count, float share)
{
    const float wanted = share * sums[count];
    uint32_t low = 0;
    for (uint32_t step = count / 2; step > 0; step /= 2)
        low += sums[low + step] <= wanted ? step : 0;
    return (float)low
           + minf((wanted - sums[low]) / maxf(sums[low + 1] - sums[low], 1e-37f), 0.999f);
}

static void aim_about(uint32_t *aims, vec3 normal, const Globe *globe, const vec3 *ways)
{
    enum { WIDTH = AIM_GLOBE_WIDTH, HEIGHT = WIDTH / 2 };
    float across[HEIGHT][WIDTH + 1], down[HEIGHT + 1] = {0};
    for (uint32_t y = 0, i = 0; y < HEIGHT; y++) {
        across[y][0] = 0;
        for (uint32_t x = 0; x < WIDTH; x++, i++)
            across[y][x + 1] =
                across[y][x]
                + (brightness(globe->texels[i]) + 1e-12f) * maxf(dot(normal, ways[i]), 0);
        down[y + 1] = down[y] + across[y][WIDTH] * globe_texel_angle(globe->size, y);
    }
    /* A lattice that slants, so that no two aims share a row or a column. */
    for (uint32_t i = 0; i < AIM_SIDE * AIM_SIDE; i++) {
        const uint32_t major = i / AIM_SIDE, minor = i % AIM_SIDE;
        const float y = invert(down, HEIGHT,
                               ((float)(major * AIM_SIDE + minor * 13 % AIM_SIDE) + 0.5f)
                                   / (AIM_SIDE * AIM_SIDE));
        const float x = invert(across[(int)y], WIDTH,
                               ((float)(minor * AIM_SIDE + major * 13 % AIM_SIDE) + 0.5f)
                                   / (AIM_SIDE * AIM_SIDE));
        aims[i] = normal_pack(globe_direction(globe->size, x, y));
    }
}

void globe_aim(uint32_t *aims, const Globe *globe)
{
    vec3 ways[AIM_GLOBE_WIDTH * AIM_GLOBE_WIDTH / 2];
    for (uint32_t y = 0; y < AIM_GLOBE_WIDTH / 2; y++)
        for (uint32_t x = 0; x < AIM_GLOBE_WIDTH; x++)
            ways[y * AIM_GLOBE_WIDTH + x] =
                globe_direction(globe->size, (float)x + 0.5f, (float)y + 0.5f);
#pragma omp parallel for collapse(2)
    for (size_t v = 0; v < AIM_NORMALS; v++)
        for (size_t u = 0; u < AIM_NORMALS; u++)
            aim_about(aims + (v * AIM_NORMALS + u) * AIM_SIDE * AIM_SIDE,
                      octahedron_to(vec2(2 * (float)u / (AIM_NORMALS - 1) - 1,
                                         2 * (float)v / (AIM_NORMALS - 1) - 1)),
                      globe, ways);
}
