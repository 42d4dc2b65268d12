/* An invocation claims the pixels of one part of a stroke, which is every so-manyth pixel of
 * every so-manyth row; or it marks them in a shadow map. */
#version 460
#include "prelude.glsl"

#include "tasks.glsl"

#include "canvas.glsl"
#include "chart.glsl"
#include "view/sheer.glsl"

#include "comb.glsl"
#include "quads.glsl"

/* Over a thing whose strokes are finer by between these octaves, it must come to lie this many
 * spacings in front, so that a broad ground does not swallow what stands on it. */
const vec2 FINER_OCTAVES = vec2(0.3, 2.0);
const float DEFERENCE = 0.8;
const float SHUFFLE = 1.5; /* of the order of painting, in octaves */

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
    uint first; /* of its canvas */
    uvec2 dither;
    float
        screen; /* the hull hides it wherever that is nearer than this; or its shadow starts here */
    float grade;   /* of its instance's usual strokes */
    float order;   /* from 0 on top to 1 beneath */
    float forward; /* in depth: later strokes keep on top where they stand about level */
    float sheer;   /* the opacity of what it stands for */
};

Job job_of(inout Subject subject, Task task)
{
    const Stroke stroke = load_stroke(subject.look, task.number);
    const float late = random_fraction(random_hash(stroke.seed));
    Job job;
    job.laid = lay(subject, stroke);
    job.screen =
        HAS(PAINT_CAST) ? flatten(subject.view, job.laid) : screen_of(subject, stroke, job.laid);
    const bool in_quads = !HAS(PAINT_CAST) && (task.part & PART_IN_QUADS) != 0u;
    job.first = in_quads ? quad_index(subject.view, uvec2(0u)) : 0u;
    if (in_quads)
        subject.view = quads_view(subject.view);
    job.chart = chart_of(subject, stroke, job.laid, in_quads ? 2.0 : 1.0);
    job.covers = subject.look.covers;
    job.instance = task.instance;
    job.stroke = task.number;
    job.dither = uvec2(stroke.seed >> 4, stroke.seed >> 18) & 0x3fffu;
    job.grade = grade_of(subject.view, subject.look.spacing * subject.instance.stretch);
    job.order = max(grade_of(subject.view, job.laid.spacing) - late * (SHUFFLE / OCTAVES), 0.0);
    job.forward = 0.5 * late * job.laid.spacing;
    job.sheer = subject.instance.opacity * material_opacity(stroke.material);
    return job;
}

/* The share of its cover that a stroke keeps where it stands clear of the hull. */
float standing_share(Job job, vec2 uv)
{
    return clamp(3.0 * (job.laid.overhang - length(uv)), 0.0, 1.0);
}

/* Whether this sample finds paint at a pixel that sees `uv`, if `share` of it is there. */
bool finds_paint(View view, Job job, uvec2 pixel, vec2 uv, float share)
{
    const float chance = dithered_pair(pixel + job.dither, view.serial, STRIDES_STEP).x;
    return cover_at(job.covers, job.chart, uv) * job.laid.opacity * share > chance
           && max(abs(uv.x), abs(uv.y)) < 1.0
           && !(HAS(PAINT_SHEER) && sees_through(job.instance, pixel, view.serial, job.sheer));
}

void cast_pixel(View view, Job job, uvec2 pixel)
{
    const vec2 uv = chart_meet(job.chart, view, pixel).xy;
    if (finds_paint(view, job, pixel, uv, standing_share(job, uv)) && is_castable(view, pixel)
        && (!HAS(PAINT_CLIPPED) || view_keeps(view, pixel, job.screen)))
        atomicMin(view.target.at[pixel.y * view.width + pixel.x],
                  mark_of(mark_high(job.screen * view.depth_scale, 0u), 0u));
}

void claim_pixel(View view, Job job, uvec2 pixel)
{
    const uint index = job.first + pixel.y * view.width + pixel.x, hull = args.hull.at[index];
    /* On a CPU, looking first costs more than the atomics that it saves. */
    const uint top = ON_CPU ? ~0u : Words(args.canvas).at[2u * index + 1u] >> 8;
    const vec3 met = chart_meet(job.chart, view, pixel);
    const float spacing = job.laid.spacing, beneath = depth_of_mark(view, hull),
                behind = met.z - beneath;
    const float finer = smoothstep(FINER_OCTAVES.x, FINER_OCTAVES.y,
                                   (job.grade - byte_fraction(hull, 0u)) * OCTAVES);
    const float sinking = laid_sinking(job.laid);
    const float spare =
        min(mix(sinking, -DEFERENCE * spacing, finer) - behind, beneath - job.screen);
    const bool lying = behind > -CLEARANCE * spacing;

    const float share =
        (lying ? 1.0 : standing_share(job, met.xy)) * min(spare * (3.0 / sinking), 1.0);
    const uint rank =
        lying ? rank_lying(job.order) : rank_standing(view, max(met.z - job.forward, 0.5 * met.z));
    if (finds_paint(view, job, pixel, met.xy, share) && rank <= top && met.z > 0.0
        && (!HAS(PAINT_CLIPPED) || view_keeps(view, pixel, met.z)))
        atomicMin(args.canvas.at[index], claim_of(rank, job.instance, job.stroke));
}

void main()
{
    const Task task = task_at(LIST_PARTS, THREAD_INDEX);
    Subject subject = subject_of(args.views.at[VIEW_SAMPLE], task.instance);
    Job job = job_of(subject, task);
    View view = subject.view;

    const uint shift = task.part & 15u, number = task.part >> 16;
    const Comb comb =
        comb_of(view, job.laid, job.chart, 1 << shift, int(bits_of(number, 0u, shift)));
    const int rows_apart = int(task.part >> 5 & MOST_PARTS_DOWN);
    int row = comb.box.y + int(number >> shift);
    ivec2 span = comb_row(comb, row);
    if (!has_task(LIST_PARTS, THREAD_INDEX) || comb.box.x > comb.box.z || row > comb.box.w)
        return;
    do {
        if (HAS(PAINT_CAST))
            cast_pixel(view, job, uvec2(span.x, row));
        else
            claim_pixel(view, job, uvec2(span.x, row));
        const bool turning = span.x + comb.pitch > span.y;
        row += turning ? rows_apart : 0;
        span = turning ? comb_row(comb, row) : span + ivec2(comb.pitch, 0);
    } while (row <= comb.box.w);
}
