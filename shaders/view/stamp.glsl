/* Draws a small disc into a view that takes marks. */
#include "draw.glsl"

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

/* A footprint in its place. */
struct Stamp {
    Footprint print;
    vec3 middle; /* a pixel and a depth */
    float shift; /* in pixels, as the eye strays */
};

/* Pixels are tested in blocks, with a bit for each. Most discs need only one. */
const ivec2 BLOCK = ivec2(6, 5);

/* At a pixel of the block that begins at `corner`. */
vec2 stamp_meet(Job job, Stamp stamp, ivec2 corner, ivec2 within)
{
    const vec3 miss = stamp.print.miss;
    vec2 d = (vec2(corner) - stamp.middle.xy) + vec2(within);
    if (HAS(DRAW_BLUR))
        d += stamp.shift * stray_of(job, corner + within);
    return vec2(stamp.middle.z + dot(stamp.print.slope, d),
                (miss.y * d.x + miss.z * d.y) * d.y + miss.x * d.x * d.x);
}

uint stamp_cover(Job job, Stamp stamp, ivec2 corner, ivec2 sides)
{
    uint covered = 0u;
    int y = 0;
    do {
        uint row = 0u;
        UNROLL
        for (int x = 0; x < BLOCK.x; x++)
            row |= stamp_meet(job, stamp, corner, ivec2(x, y)).y <= 1.0 ? 1u << x : 0u;
        covered |= (row & (1u << sides.x) - 1u) << BLOCK.x * y;
    } while (++y < sides.y);
    return covered;
}

/* Testing pixels is cheap, and marking them is not; so lanes spend few turns on pixels missed. */
void mark_box(Job job, Disc disc, Stamp stamp, ivec4 box, vec2 push, float opacity, uint splat)
{
    ivec2 corner = box.xy;
    do {
        uint covered = stamp_cover(job, stamp, corner, min(box.zw - corner + 1, BLOCK));
        do {
            const int bit = findMSB(covered), y = bit * (256 / BLOCK.x + 1) >> 8;
            const ivec2 within = ivec2(bit - y * BLOCK.x, y);
            if (covered != 0u)
                mark_pixel(job, disc, corner + within, stamp_meet(job, stamp, corner, within), push,
                           opacity, splat);
            covered &= ~(1u << (bit & 31));
        } while (covered != 0u);
        corner = corner.x + BLOCK.x <= box.z ? corner + ivec2(BLOCK.x, 0)
                                             : ivec2(box.x, corner.y + BLOCK.y);
    } while (corner.y <= box.w);
}

/* The pixels, both ends included, that could see it. */
ivec4 box_of(Job job, Disc disc)
{
    const Disc seen = disc_seen(disc, sight_towards(job.sight, job.view, disc.centre));
    return pixels_near(job.view, sight_see(job.sight, seen.centre), job.reach * disc.radius);
}

/* False, with nothing drawn, if it is large and could show. */
bool draw_if_small(Job job, Disc disc, uint splat)
{
    View view = job.view;
    const vec3 from_eye = sight_towards(job.sight, view, disc.centre);
    const vec3 centre = sight_see(job.sight, disc_seen(disc, from_eye).centre);
    const float away = dot(disc.normal, from_eye), depth_reach = disc.radius * job.reach.z;
    const bool shown = centre.z + depth_reach > 0.0
                       && (shows_back(job, disc) || away < 0.0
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
    if (shown && small && all(lessThanEqual(first, last)))
        mark_box(job, disc, Stamp(print, vec3(middle, centre.z), shift), ivec4(first, last),
                 push_of(job, disc, splat), opacity_of(job, disc), splat);
    return small || !shown;
}
