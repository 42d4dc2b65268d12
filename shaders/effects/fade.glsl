/* What the passes that show a transition share. A workgroup takes a tile of its rectangle, and an
 * invocation one pixel. */
#include "light/bodies.glsl"
#include "render/fade_passes.h"
#include "render/track.glsl"
#include "view/guise.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(FadeArguments, args);

const uint FADE_SPLAT = SLOT_FADE << 8;
const uint FADES =
    (HAS(DRAW_CLOAK) ? INSTANCE_CLOAK : 0u) | (HAS(DRAW_DISSOLVE) ? INSTANCE_DISSOLVE : 0u);

struct Spot {
    uvec2 pixel;
    uint index;
    bool wanted;
    uint high; /* of its mark */
    Ray ray;
    Ray own; /* in the model */
};

Spot own_spot(View view, Fading fading)
{
    const uvec2 within =
        tile_pixel(tile_numbered(group_index(), tiles_along(args.width))) - tile_shift(view);
    const uvec2 pixel = uvec2(args.x, args.y) + min(within, uvec2(args.width, args.height) - 1u);
    const uint index = pixel.y * view.width + pixel.x;
    const bool inside = within.x < args.width && within.y < args.height;
    uint high = MASKED;
    if (inside)
        high = mark_high_at(view.target, index);
    const Ray ray = world_ray(view, pixel);
    return Spot(pixel, index, high != MASKED, high, ray,
                Ray(axes_apply(args.to_model, ray.origin - fading.to_world.at),
                    axes_apply(args.to_model, ray.direction)));
}

Guise own_guise()
{
    Instances instances = args.own.at[0].instances;
    return guise_of(instances, instances.at[args.instance]);
}

/* Its number; MOTE_COUNT or more if the mark is not a mote's. */
uint mote_of(uint64_t mark)
{
    return mark_splat(mark) - (SLOT_MOTES << 8);
}

Words listed_pixels()
{
    return Words(uint64_t(args.work) + Work_bytes);
}

vec3 point_on(Ray ray, float depth)
{
    return ray.origin + depth * ray.direction;
}

float depth_of(View view, Spot spot)
{
    return spot.high == NO_MARK ? NEVER : mark_depth(spot.high) / view.depth_scale;
}

/* Whether a texel shows the instance's own surface, or the face of its cut. */
bool is_solid(Texel texel)
{
    return (texel.owner & (OWNER_GROUND | OWNER_OPENING | OWNER_INSTANCE)) == args.instance;
}

/* From 0 to 255, at a point of the model. The outermost cells stand for all that is beyond. */
float field_at(Longs field, Likeness likeness, vec3 point)
{
    const vec3 place =
        clamp((point - likeness.corner) / likeness.cell, vec3(0.0), likeness.cells - 1.01);
    const vec3 cell = floor(place), t = place - cell;
    const uvec2 words = unpackUint2x32(
        field.at[int(cell.x + likeness.cells.x * (cell.y + likeness.cells.y * cell.z))]);
    const uvec4 shifts = uvec4(0u, 8u, 16u, 24u);
    const vec4 square = mix(vec4(ivec4(words.xxxx >> shifts & 0xffu)),
                            vec4(ivec4(words.yyyy >> shifts & 0xffu)), t.z);
    const vec2 pair = mix(square.xy, square.zw, t.y);
    return mix(pair.x, pair.y, t.x);
}

float density_at(Likeness likeness, vec3 point)
{
    return field_at(likeness.densities, likeness, point) * (1.0 / 255.0);
}

/* The depths between which a pixel sees into the likeness's cells. */
vec2 span_in(View view, Likeness likeness, Spot spot)
{
    const vec3 halves = 0.5 * likeness.cell * likeness.cells;
    const vec2 span = cube_span(
        Ray((spot.own.origin - likeness.corner) / halves - 1.0, spot.own.direction / halves));
    return vec2(max(span.x, view_start(view, spot.pixel)), min(span.y, depth_of(view, spot)));
}

/* The part of a span whose heights lie between two. */
vec2 span_between(vec2 span, Fading fading, Spot spot, float low, float high)
{
    const float rise = dot(fading.way, spot.own.direction);
    const vec2 depths = (clamp(vec2(low, high), -4.0, 4.0) - height_at(fading, spot.own.origin))
                        / (abs(rise) > 1e-20 ? rise : 1e-20);
    return vec2(max(span.x, min(depths.x, depths.y)), min(span.y, max(depths.x, depths.y)));
}

/* The light of a spark, which whitens as it gets hotter than 1. */
vec3 spark_light(Fading fading, float heat)
{
    return heat * (fading.spark + 0.035 * heat * luminance(fading.spark));
}

/* For a pixel that shows only the sky, and yet must have a texel. */
Texel sky_texel()
{
    return Texel(NEVER, 0u, 0u, 0u, 0u, OWNER_GROUND, 0u, 0u);
}
