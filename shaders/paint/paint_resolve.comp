/* An invocation turns the claim on a listed pixel, or quad, into marks and texels. */
#version 460
#include "prelude.glsl"

#include "resolve.glsl"

#include "chart.glsl"
#include "pigment.glsl"

/* A painter mixes one colour for a stroke, light and shadow included. So it is lit at its middle,
 * moved only part of the way towards the pixel: more where its bristles have dragged. */
const vec2 LIT_SPREAD = vec2(0.4, 0.7);
const float GRAIN = 0.15; /* in spacings */

/* One of the four points about a place, by a chance that blends them over many samples. */
Relief relief_at(Look look, Chart chart, vec2 uv, vec2 chance)
{
    return look.reliefs.at[chart_point(chart, ivec2(chart_place(chart, uv) + chance))];
}

void paint_pixel(Subject subject, Stroke stroke, Laid laid, Chart chart, uint64_t claim,
                 uvec2 pixel)
{
    View view = subject.view;
    Look look = subject.look;
    Instance instance = subject.instance;
    const uint index = pixel.y * view.width + pixel.x;
    const vec3 met = chart_meet(chart, view, pixel);
    const Relief relief =
        relief_at(look, chart, met.xy, dithered_pair(pixel, view.serial, STRIDES_SUN));

    const vec2 on = clamp(met.xy, -1.0, 1.0) * laid.size; /* in spacings */
    const vec2 slope = unpackHalf2x16(relief.slope) * (0.25 + 1.5 * look.impasto)
                       * (1.0 + 0.5 * stroke_chances(stroke, 3u).z);
    const vec2 tilt =
        look.hand.rounding * unpackHalf2x16(stroke.curve) * on
        + (0.06 * look.hand.broken + 0.3 * look.ruffle) * stroke_chances(stroke, 3u).xy;
    const vec3 body = world_normal(instance, axes_apply(laid.own, vec3(tilt, 1.0)));
    const vec3 normal =
        world_normal(instance, axes_apply(laid.own, vec3(tilt - RIDGE_TILT * slope, 1.0)));

    const Ray ray = world_ray(view, pixel);
    const vec2 rising = slope.x * laid.along.xy / length(laid.along)
                        + slope.y * laid.across.xy / length(laid.across);
    vec3 colour = pigment_of(stroke, look, relief, instance.tint) * ridge_light(rising);
    colour = under_highlights(colour, look, relief, body, -normalize(ray.direction));

    const float depth = claim_lies(claim) ? depth_of_mark(view, mark_high_at(view.target, index))
                                          : max(met.z, 1e-9 / view.depth_scale);
    const float spread = mix(LIT_SPREAD.x, LIT_SPREAD.y, byte_fraction(relief.tone, 1u));
    const vec3 lit_at = transform_apply(
        instance.to_world,
        stroke.centre + stroke.spacing * axes_apply(laid.own, vec3(spread * on, GRAIN)));
    Texel texel =
        texel_of(depth, normal, colour, GRAIN * laid.spacing,
                 wet_finish(stroke.material, look, slope), owner_of(claim, instance, stroke));
    texel.aside = aside_pack(lit_at - (ray.origin + depth * ray.direction), GRAIN * laid.spacing);
    put_paint(view, index, texel);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint list = HAS(PAINT_QUADS) ? LIST_QUADS : LIST_PIXELS;
    const uvec2 pixel = listed_pixel(list);
    const uint64_t claim = args.canvas.at[pixel.y * view.width + pixel.x];
    if (!has_task(list, THREAD_INDEX) || claim == NO_CLAIM)
        return;

    Subject subject = subject_of(view, claim_instance(claim));
    const Stroke stroke = load_stroke(subject.look, claim_stroke(claim));
    const Laid laid = lay(subject, stroke);
    const Chart chart = chart_of(subject, stroke, laid, 1.0);
    UNROLL
    for (uint i = 0u; i < (HAS(PAINT_QUADS) ? 4u : 1u); i++)
        paint_pixel(subject, stroke, laid, chart, claim, pixel + uvec2(i & 1u, i >> 1));
}
