/* An invocation claims the pixels of one part of a stroke, which is every so-manyth row of it. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "canvas.glsl"
#include "lay.glsl"
#include "view/sheer.glsl"

/* A stroke more than this many spacings before the splats stands clear of them. */
const float CLEARANCE = 2.5;
/* Over a thing whose strokes are finer by between these octaves, it must come to lie this many
 * spacings in front, so that a broad ground does not swallow what stands on it. */
const vec2 FINER_OCTAVES = vec2(0.3, 2.0);
const float DEFERENCE = 0.8;
const float BURIED = 0.6;  /* in spacings */
const float SHUFFLE = 1.5; /* of the order of painting, in octaves */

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

/* Half the sides of a box about a stroke. */
vec3 reach_of(Laid laid)
{
    return abs(laid.along) + abs(laid.across) + abs(laid.bow);
}

/* The most, in pixels, short of what brushes the lens. */
float blur_of(View view, Laid laid)
{
    const vec2 depths = max(laid.centre.z + vec2(-1.0, 1.0) * reach_of(laid).z, 0.2 * laid.spacing);
    const vec2 blurs = view.blur * abs(1.0 / depths - view.defocus);
    return max(blurs.x, blurs.y);
}

/* The pixels that could see a stroke. Its depth is sheared out first, so that the box is snug. */
ivec4 pixels_of(View view, Laid laid)
{
    const vec3 reach = reach_of(laid);
    if (laid.centre.z < 2.0 * reach.z)
        return pixels_near(view, laid.centre, reach);
    const vec2 sight = laid.centre.xy / laid.centre.z;
    const vec2 aside =
        abs(laid.along.xy - sight * laid.along.z) + abs(laid.across.xy - sight * laid.across.z);
    const vec2 bow = laid.bow.xy - sight * laid.bow.z;
    view.centre += sight * view.focal;
    return pixels_near(view, vec3(0.5 * bow, laid.centre.z), vec3(aside + 0.5 * abs(bow), reach.z));
}

float cover_at(Words covers, Chart chart, vec2 uv)
{
    const vec2 place = chart_place(chart, uv), part = fract(place);
    const vec4 corners = unpackUnorm4x8(covers.at[chart_point(chart, ivec2(place))]);
    const vec2 pair = mix(corners.xy, corners.zw, part.y);
    return mix(pair.x, pair.y, part.x);
}

/* What a stroke's pixels are judged by. */
struct Job {
    Laid laid;
    Chart chart;
    Words covers;
    uint instance;
    uint stroke;
    uvec2 dither;
    float screen;  /* the hull hides it wherever that is nearer than this */
    float grade;   /* of its instance's usual strokes */
    float order;   /* from 0 on top to 1 beneath */
    float forward; /* in depth: later strokes keep on top where they stand about level */
    float sheer;   /* the opacity of what it stands for */
};

/* Whatever hides a stroke's middle hides the rest of it too, however near it lies. So the inside
 * of a jug does not show through its wall. */
float screen_of(Subject subject, Stroke stroke, Laid laid)
{
    const vec3 centre = sight_see(subject.sight, stroke.centre);
    const float burial = burial_of(subject.view, centre);
    return burial > BURIED * laid.spacing ? centre.z - 0.5 * burial : -laid.spacing;
}

void claim_pixel(View view, Job job, ivec2 place)
{
    const uvec2 pixel = uvec2(place);
    const uint index = pixel.y * view.width + pixel.x, hull = args.hull.at[index];
    const uint top = Words(args.canvas).at[2u * index + 1u] >> 8;
    const vec3 met = chart_meet(job.chart, view, pixel);
    const float spacing = job.laid.spacing, beneath = depth_of_mark(view, hull),
                behind = met.z - beneath;
    const float finer = smoothstep(FINER_OCTAVES.x, FINER_OCTAVES.y,
                                   (job.grade - byte_fraction(hull, 0u)) * OCTAVES);
    const float sinking = laid_sinking(job.laid);
    const float spare =
        min(mix(sinking, -DEFERENCE * spacing, finer) - behind, beneath - job.screen);
    const bool lying = behind > -CLEARANCE * spacing;

    const float cover = cover_at(job.covers, job.chart, met.xy) * job.laid.opacity
                        * (lying ? 1.0 : job.laid.overhang) * min(spare * (3.0 / sinking), 1.0);
    const uint rank =
        lying ? rank_lying(job.order) : rank_standing(view, max(met.z - job.forward, 0.5 * met.z));
    const float chance = dithered_pair(pixel + job.dither, view.serial, STRIDES_STEP).x;
    if (rank <= top && cover > chance && max(abs(met.x), abs(met.y)) < 1.0 && met.z > 0.0
        && !(HAS(PAINT_SHEER) && sees_through(job.instance, pixel, view.serial, job.sheer)))
        atomicMin(args.canvas.at[index], claim_of(rank, job.instance, job.stroke));
}

void main()
{
    const Task task = task_at(LIST_PARTS, THREAD_INDEX);
    Subject subject = subject_of(task.instance);
    View view = subject.view;
    const Stroke stroke = subject.look.strokes.at[task.number];
    const Laid laid = lay(subject, stroke);
    const Chart chart = chart_of(subject, stroke, laid);
    const float late = random_fraction(random_hash(stroke.seed));
    Job job = Job(
        laid, chart, subject.look.covers, task.instance, task.number,
        uvec2(stroke.seed >> 4, stroke.seed >> 18) & 0x3fffu, screen_of(subject, stroke, laid),
        grade_of(view, subject.look.spacing * subject.instance.stretch),
        clamp(grade_of(view, laid.spacing) - late * (SHUFFLE / OCTAVES), 0.0, 1.0),
        0.5 * late * laid.spacing, subject.instance.opacity * material_opacity(stroke.material));

    const ivec4 box = pixels_of(view, laid);
    const float slack = blur_of(view, laid);
    const Sides ends = sides_of(chart.u, chart.w, vec2(-1.0, 1.0), slack);
    const Sides flanks = sides_of(
        chart.v, chart.w, vec2(min(chart.bend, 0.0) - 1.0, max(chart.bend, 0.0) + 1.0), slack);

    int row = box.y + int(task.part >> 16);
    vec2 span = span_of(chart, ends, flanks, box, row);
    if (!has_task(LIST_PARTS, THREAD_INDEX) || box.x > box.z || row > box.w)
        return;
    do {
        claim_pixel(view, job, ivec2(span.x, row));
        const bool turning = span.x + 1.0 > span.y;
        row += turning ? int(task.part & 0xffffu) : 0;
        span = turning ? span_of(chart, ends, flanks, box, row) : span + vec2(1.0, 0.0);
    } while (row <= box.w);
}
