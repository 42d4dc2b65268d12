/* What all the passes that paint share. */
#include "render/painting.h"
#include "view/disc.glsl"
#include "view/guise.glsl"
#include "view/marks.glsl"

#ifndef PAINT_GROUP
#define PAINT_GROUP local_size_x = PASS_GROUP
#endif
layout(PAINT_GROUP) in;
ARGUMENTS(PaintArguments, args);

/* Strokes give way to the splats under them as their spacing falls from the second of these, in
 * pixels, to the first. Sprigs, which can be known by their shapes, last longer. */
const vec2 FAINT_PIXELS = vec2(2.0, 3.5);
/* Out of focus, this share of the blur counts as a pixel. */
const float FAINT_IN_BLUR = 0.7;
/* They fade out between these cosines as they turn away. */
const vec2 TURNED_AWAY = vec2(-0.25, -0.08);
/* And between these distances from the front of a transition, in spacings. */
const vec2 YIELDING = vec2(0.4, 1.6);

/* An instance as this sample sees it. */
struct Subject {
    View view;
    Instance instance;
    Look look;
    Sight sight;
};

Look load_look(uint index)
{
    Reader r = reader_at(uint64_t(args.looks), index, Look_bytes);
    return Look(Strokes(read_address(r)), Bunches(read_address(r)), Words(read_address(r)),
                Reliefs(read_address(r)),
                Hand(read_float(r), read_float(r), read_float(r), read_float(r), read_float(r),
                     read_float(r), read_float(r), read_float(r)),
                read_uint(r), read_uint(r), read_uint(r), read_float(r), read_float(r),
                read_float(r), read_float(r), read_float(r), read_vec3(r), read_float(r),
                read_vec3(r), read_float(r), Longs(read_address(r)),
                Sprig(read_vec3(r), read_float(r), read_float(r), read_uint(r)));
}

bool has_sprigs(Look look)
{
    return HAS(PAINT_SPRIGS) && look.sprig.points > 0u;
}

Stroke load_stroke(Look look, uint index)
{
    Reader r = reader_at(uint64_t(look.strokes), index, Stroke_bytes);
    return Stroke(read_vec3(r), read_float(r), read_float(r), read_float(r), read_uint(r),
                  read_uint(r), Material(read_uint(r), read_uint(r)), read_uint(r), read_uint(r),
                  read_uint(r), read_uint(r), read_float(r), read_float(r));
}

Subject subject_of(View view, uint number)
{
    Instance instance = load_instance(args.instances, number);
    return Subject(view, instance, load_look(number), sight_of(view, instance));
}

/* From 0 to 1: how far strokes of a spacing, in the model, stand in for splats; at the most, within
 * `reach` of a depth. */
float presence_at(Subject subject, float spacing, float depth, float reach)
{
    View view = subject.view;
    const float blur = view.blur * (abs(1.0 - depth * view.defocus) - reach * view.defocus);
    const float away = max(max(depth - reach, FAINT_IN_BLUR * blur), 1e-9 / view.depth_scale);
    const float pixel = (HAS(PAINT_CAST) ? 1.0 : away) / view.focal;
    const float boldness = has_sprigs(subject.look) ? max(subject.look.sprig.height, 2.0) : 1.0;
    const float pixels =
        min(spacing, subject.look.spacing) * subject.instance.stretch * boldness / pixel;
    return subject.look.presence * smoothstep(FAINT_PIXELS.x, FAINT_PIXELS.y, pixels);
}

bool is_two_sided(Stroke stroke)
{
    return (stroke.seed & 1u) != 0u;
}

bool has_footing(Subject subject, Stroke stroke)
{
    return !CUTS(DRAW_CUT)
           || is_there(guise_of(args.instances, subject.instance), subject.instance.flags,
                       stroke.centre, false);
}

/* From 0 to 1. A stroke is gone before a transition's front reaches it, so it overhangs nothing. */
float lasting_of(Subject subject, Stroke stroke)
{
    if (!CUTS(DRAW_CLOAK | DRAW_DISSOLVE) || fades_among(subject.instance.flags) == 0u)
        return 1.0;
    Fading fading = guise_of(args.instances, subject.instance).fading;
    const vec2 spacings =
        min(solidity_at(fading, fades_among(subject.instance.flags), stroke.centre), 9.0)
        / (stroke.spacing * length(fading.way));
    const vec2 heat = vec2(fading.cut > 0.5 ? 1.0 : fading.cut_heat, fading.front_heat);
    const vec2 left = smoothstep(YIELDING.x * heat - 0.01, YIELDING.y * heat, spacings);
    return left.x * left.y;
}

/* A unit vector in the model's space. */
vec3 eye_from(Subject subject, Stroke stroke)
{
    return HAS(PAINT_CAST) ? -normalize(subject.sight.axes.z * subject.instance.stretch)
                           : normalize((subject.sight.eye - stroke.centre) / stroke.spacing + 1e-6);
}

/* `facing` is the cosine between its surface and the eye. */
float opacity_of(Subject subject, Stroke stroke, float facing, float depth)
{
    const float fineness = subject.look.fineness;
    return clamp(min(fineness - stroke.from, stroke.until - fineness) / STROKE_FADE, 0.0, 1.0)
           * smoothstep(TURNED_AWAY.x, TURNED_AWAY.y, facing)
           * presence_at(subject, stroke.spacing, depth, 0.0) * lasting_of(subject, stroke);
}

float depth_of_mark(View view, uint high)
{
    return mark_depth(high) / view.depth_scale;
}

/* A shadow map repeats its edges, so no stroke may touch them. */
bool is_castable(View view, uvec2 pixel)
{
    return all(lessThan(pixel - 1u, uvec2(view.width, view.height) - 2u));
}

/* In a dispatch that has an invocation for each place, in rows. */
uvec2 own_place(uint across)
{
    const uint row = THREAD_INDEX / across;
    return uvec2(THREAD_INDEX - row * across, row);
}
