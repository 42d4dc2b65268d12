/* small.glsl, for a view that takes marks. */
#version 460
#include "prelude.glsl"

#include "draw.glsl"
#include "small.glsl"

/* A small disc covers no more pixels than this, and is so far off that all its rays are as one. */
const int SMALL_PIXELS = 256;
const float SMALL_RADII_AWAY = 16.0;

/* disc_meet() for pixels near a disc's centre, as functions of their offset (x, y) from it. */
struct Footprint {
    vec3 miss;  /* the weights of x^2, xy and y^2 */
    vec2 slope; /* of the depth */
};

Footprint footprint_of(Job job, Disc disc, vec3 direction, float depth)
{
    const float pixel = divisor(job.view, depth) / (job.view.focal * disc.radius);
    const vec4 along = disc_space(disc, direction);
    const vec4 x = disc_space(disc, job.sight.axes.x) * pixel,
               y = disc_space(disc, job.sight.axes.y) * pixel;
    const vec2 ahead = vec2(dot(along, x), dot(along, y)),
               travel = ahead * (-1.0 / dot(along, along));
    return Footprint(vec3(dot(x, x) + travel.x * ahead.x, 2.0 * (dot(x, y) + travel.x * ahead.y),
                          dot(y, y) + travel.y * ahead.y),
                     travel * disc.radius);
}

/* A footprint in its place, and a box about it whose pixels are numbered in rows. */
struct Stamp {
    Footprint print;
    vec3 middle; /* a pixel and a depth */
    float shift; /* in pixels, as the eye strays */
    ivec2 first;
    int width;
};

ivec2 stamp_pixel(Stamp stamp, int number)
{
    const int y = int((float(number) + 0.5) * (1.0 / float(stamp.width)));
    return stamp.first + ivec2(number - y * stamp.width, y);
}

vec2 stamp_meet(Job job, Stamp stamp, ivec2 pixel)
{
    const vec3 miss = stamp.print.miss;
    const vec2 d = vec2(pixel) - stamp.middle.xy + stamp.shift * stray_of(job, pixel);
    return vec2(stamp.middle.z + dot(stamp.print.slope, d),
                (miss.x * d.x + miss.y * d.y) * d.x + miss.z * d.y * d.y);
}

/* A bit for each pixel that the disc covers, among up to 32 from `start`. */
uint stamp_cover(Job job, Stamp stamp, int start, int end)
{
    uint covered = 0u;
    int i = start;
    do
        covered |= uint(i < end && stamp_meet(job, stamp, stamp_pixel(stamp, i)).y <= 1.0)
                   << (i & 31);
    while (++i < end);
    return covered;
}

/* Testing pixels is cheap, and marking them is not; so lanes spend few turns on pixels missed. */
void mark_box(Job job, Stamp stamp, int area, vec2 push, float opacity, uint splat)
{
    int start = 0;
    do {
        uint covered = stamp_cover(job, stamp, start, min(start + 32, area));
        do {
            const ivec2 pixel = stamp_pixel(stamp, start + findLSB(covered));
            if (covered != 0u)
                mark_pixel(job, pixel, stamp_meet(job, stamp, pixel), push, opacity, splat);
        } while ((covered &= covered - 1u) != 0u);
    } while ((start += 32) < area);
}

ivec4 box_of(Job job, Disc disc)
{
    const Disc seen = disc_seen(disc, sight_towards(job.sight, job.view, disc.centre));
    return pixels_near(job.view, sight_see(job.sight, seen.centre), job.reach * disc.radius);
}

bool draw_if_small(Job job, Disc disc, uint splat)
{
    View view = job.view;
    const vec3 from_eye = sight_towards(job.sight, view, disc.centre);
    const vec3 centre = sight_see(job.sight, disc_seen(disc, from_eye).centre);
    const float away = dot(disc.normal, from_eye), depth_reach = disc.radius * job.reach.z;
    const bool shown = centre.z + depth_reach > 0.0
                       && (disc.two_sided || away < 0.0
                           || away * away < FACING_SLACK * FACING_SLACK * dot(from_eye, from_eye));

    const Footprint print = footprint_of(job, disc, from_eye / divisor(view, centre.z), centre.z);
    const vec2 middle = view_project(view, centre).xy, size = vec2(ivec2(view.width, view.height));
    const float shift = 1.0 / centre.z - view.defocus;
    const vec2 reach =
        sqrt(print.miss.zx / (print.miss.x * print.miss.z - 0.25 * print.miss.y * print.miss.y))
        + view.blur * abs(shift);
    const bool small = 4.0 * reach.x * reach.y <= SMALL_PIXELS
                       && max(reach.x, reach.y) <= SMALL_PIXELS
                       && (view.parallel > 0.0 || centre.z > SMALL_RADII_AWAY * depth_reach);

    const ivec2 first = ivec2(ceil(clamp(middle - reach, vec2(0.0), size)));
    const ivec2 last = ivec2(floor(clamp(middle + reach, vec2(-1.0), size - 1.0)));
    const ivec2 sides = last - first + 1;
    if (shown && small && min(sides.x, sides.y) > 0)
        mark_box(job, Stamp(print, vec3(middle, centre.z), shift, first, sides.x),
                 sides.x * sides.y, push_of(job, disc, splat), opacity_of(job, disc), splat);
    return small || !shown;
}
