/* An invocation claims the pixels of one part of a stroke, which is every so-manyth row of it. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "canvas.glsl"
#include "lay.glsl"
#include "view/sheer.glsl"

/* A stroke more than this many spacings before the splats stands clear of them. */
const float CLEARANCE = 2.5;

/* Two opposite sides of a stroke's outline: in the row y, it lies within these ends at y = 0, each
 * moved along by its slope. */
struct Sides {
    vec2 ends;
    vec2 slopes;
};

/* Where `coordinate` over w lies between the limits, give or take `slack` pixels. A side that
 * bounds the same end as its opposite, as perspective can make it, is left out. */
Sides sides_of(vec3 coordinate, vec3 w, vec2 limits, float slack)
{
    const vec3 over = coordinate - limits.x * w, under = limits.y * w - coordinate;
    const vec3 left = over.x > under.x ? over : under, right = over.x > under.x ? under : over;
    const vec2 pace = 1.0 / vec2(max(left.x, 1e-9), min(right.x, -1e-9));
    const vec2 given = slack * (abs(vec2(left.x, right.x)) + abs(vec2(left.y, right.y)));
    const bvec2 bounds = bvec2(left.x > -1e-9, right.x < 1e-9);
    return Sides(mix(vec2(-1e9, 1e9), -(vec2(left.z, right.z) + given) * pace, bounds),
                 mix(vec2(0.0), -vec2(left.y, right.y) * pace, bounds));
}

/* The first and last x of a row. */
vec2 span_of(Chart chart, Sides ends, Sides flanks, ivec4 box, int row)
{
    const float y = float(row) - chart.middle.y;
    const vec2 a = ends.ends + y * ends.slopes, b = flanks.ends + y * flanks.slopes;
    const vec2 span = vec2(max(a.x, b.x), min(a.y, b.y)) + chart.middle.x;
    return vec2(clamp(ceil(span.x), float(box.x), float(box.z)), min(span.y, float(box.z)));
}

float cover_at(Words covers, Chart chart, vec2 uv)
{
    const vec2 place = chart_place(chart, uv), part = fract(place);
    const vec4 corners = unpackUnorm4x8(covers.at[chart_point(chart, ivec2(place))]);
    const vec2 pair = mix(corners.xy, corners.zw, part.y);
    return mix(pair.x, pair.y, part.x);
}

/* From 0 on top to 1 beneath. Finer layers mostly come later. */
float order_of(Stroke stroke)
{
    return (float(LAYERS) - stroke.layer + 1.5 * random_fraction(random_hash(stroke.seed)))
           / (float(LAYERS) + 1.5);
}

bool is_marked_by(uvec2 mark, uint instance)
{
    const uint slot = mark_splat(packUint2x32(mark)) >> 8;
    return slot < SLOT_LIMIT && args.visible.at[slot].owner >> VIEW_BITS == instance;
}

void main()
{
    const uint count = task_count(LIST_PARTS);
    if (THREAD_INDEX >= count)
        return;
    const Task task = task_at(LIST_PARTS, THREAD_INDEX);
    Subject subject = subject_of(task.instance);
    View view = subject.view;
    const Stroke stroke = subject.look.strokes.at[task.number];
    const Laid laid = lay(subject, stroke);
    const Chart chart = chart_of(subject, stroke, laid);

    const ivec4 box = pixels_near(view, laid.centre, laid_reach(laid));
    const float slack = view.blur * abs(chart.shift), sinking = laid_sinking(laid);
    const Sides ends = sides_of(chart.u, chart.w, vec2(-1.0, 1.0), slack);
    const Sides flanks = sides_of(
        chart.v, chart.w, vec2(min(chart.bend, 0.0) - 1.0, max(chart.bend, 0.0) + 1.0), slack);
    const float order = order_of(stroke);
    const float sheer = subject.instance.opacity * material_opacity(stroke.material);
    const float forward = laid.spacing * (1.0 - order) * float(LAYERS) * 0.25;
    const uvec2 offset = uvec2(stroke.seed >> 4, stroke.seed >> 18) & 0x3fffu;

    int row = box.y + int(task.part >> 16);
    vec2 span = span_of(chart, ends, flanks, box, row);
    while (row <= box.w) {
        const uvec2 pixel = uvec2(int(span.x), row);
        const uint index = pixel.y * view.width + pixel.x;
        const vec3 met = chart_meet(chart, vec2(span.x, row), eye_stray(view, pixel));
        const uvec2 mark = unpackUint2x32(view.target.at[index]);
        const float behind = met.z - depth_of_mark(view, mark.y);
        const bool at_home = is_marked_by(mark, task.instance);
        const bool lying = at_home && behind > -CLEARANCE * laid.spacing;
        const float cover = cover_at(subject.look.covers, chart, met.xy) * laid.opacity * (lying ? 1.0 : laid.overhang)
                            * min(3.0 - 3.0 * behind / (at_home ? sinking : 0.03 * laid.spacing), 1.0);
        if (max(abs(met.x), abs(met.y)) < 1.0 && met.z > 0.0
            && cover > dithered_pair(pixel + offset, view.serial, STRIDES_STEP).x
            && !sees_through(task.instance, pixel, view.serial, sheer)) {
            const uint rank = lying
                                  ? rank_lying(order)
                                  : rank_standing(view, max(met.z - forward, 0.5 * met.z));
            if (rank <= Words(args.canvas).at[2u * index + 1u] >> 8)
                atomicMin(args.canvas.at[index], claim_of(rank, task.instance, task.number));
        }
        span.x += 1.0;
        if (span.x > span.y) {
            row += int(task.part & 0xffffu);
            span = span_of(chart, ends, flanks, box, row);
        }
    }
}
