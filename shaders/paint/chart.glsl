/* Finding the point of a stroke that a pixel sees. */
#include "lay.glsl"

/* With p = (pixel - middle, 1), its ray meets the plane at u = p.u / p.w
 * and v = p.v / p.w, at the depth of the centre over p.w. The bow is then allowed for. */
struct Chart {
    vec2 middle;
    vec3 u;
    vec3 v;
    vec3 w;
    float depth;
    float bend;   /* of the middle line, in v at each end */
    float sag;    /* and in depth */
    ivec2 points; /* along and across the level of the sheet that suits */
    uint first;   /* of those points, in the brush */
};

/* `pitch` of the picture's pixels span one of the view's. */
Chart chart_of(Subject subject, Stroke stroke, Laid laid, float pitch)
{
    View view = subject.view;
    /* Scaled by the spacing, so that no unit of length overflows a float. */
    const float unit = 1.0 / laid.spacing;
    const float depth = max(laid.centre.z, 0.01 * laid.spacing);
    const vec3 a = laid.along * unit, b = laid.across * unit, c = laid.centre * unit;
    const vec3 sight = vec3(laid.centre.xy / depth, 1.0);
    const vec3 for_u = cross(b, c), for_v = cross(c, a), for_w = cross(a, b);
    const float volume = dot(for_w, c);
    const float scale = depth * unit / (abs(volume) < 1e-9 ? 1e-9 : volume),
                pace = scale / view.focal;

    Chart chart;
    chart.middle = view.centre + sight.xy * view.focal;
    chart.u = vec3(for_u.xy * pace, dot(for_u, sight) * scale);
    chart.v = vec3(for_v.xy * pace, dot(for_v, sight) * scale);
    chart.w = vec3(for_w.xy * pace, dot(for_w, sight) * scale);
    chart.depth = depth;
    chart.bend = clamp(dot(for_v, laid.bow) * scale / depth, -SHARPEST_BEND, SHARPEST_BEND);
    chart.sag = clamp(dot(for_w, laid.bow) * scale, -2.0 * laid.spacing, 2.0 * laid.spacing);

    /* Samples filter too, so points may be somewhat finer than pixels. */
    const float crowding = 0.5 * float(SHEET_WIDTH) * length(chart.v.xy) / pitch;
    const uint level = uint(clamp(log2(crowding + 1e-9) - 0.2, 0.0, float(SHEET_LEVELS - 1u)));
    chart.points = ivec2(SHEET_LENGTH, SHEET_WIDTH) >> level;
    chart.first =
        (stroke.seed >> 8 & subject.look.sheet_mask) * SHEET_POINTS + sheet_level_start(level);
    return chart;
}

/* The (u, v) that a pixel sees, and its depth there, which is not positive behind the eye. */
vec3 chart_meet(Chart chart, View view, uvec2 pixel)
{
    vec3 p = vec3(vec2(ivec2(pixel)) - chart.middle, 1.0);
    if (HAS(PAINT_BLURRED))
        p.xy += eye_stray(view, pixel) * (dot(p, chart.w) / chart.depth - view.defocus);
    const float w = dot(p, chart.w), far = 1.0 / max(w, 1e-6), u = dot(p, chart.u) * far;
    return vec3(u, dot(p, chart.v) * far - chart.bend * u * u,
                w > 1e-6 ? chart.depth * far + chart.sag * u * u : 0.0);
}

/* Among the points of the chart's level, which lie at whole numbers. */
vec2 chart_place(Chart chart, vec2 uv)
{
    const vec2 points = vec2(chart.points);
    return clamp((0.5 * uv + 0.5) * points - 0.5, vec2(0.0), points - 1.0);
}

uint chart_point(Chart chart, ivec2 place)
{
    const ivec2 within = clamp(place, ivec2(0), chart.points - 1);
    return chart.first + uint(within.y * chart.points.x + within.x);
}
