/* A stroke as one sample sees it: a sheet, bent, on a plane that is turned towards the eye just
 * enough never to be seen edge on. So strokes stand out from an outline, as a painter's do. Every
 * choice comes from the stroke's seed, and holds from frame to frame. */

/* The cosine between a stroke's plane and the eye is about this at an outline. */
const float LEAST_FACING = 0.45;
const float CROSSING_ANGLE = 1.0;
const float SHARPEST_BEND = 1.5; /* in half widths */

/* In the view's space, its point (u, v) is centre + u along + v across + u^2 bow. */
struct Laid {
    vec3 centre;
    vec3 along;
    vec3 across;
    vec3 bow;
    Axes own;      /* on the model: its course, its side and the surface's normal */
    vec2 size;     /* half its length and width, in spacings */
    float spacing; /* in the world */
    float facing;  /* the cosine between the surface and the eye */
    float opacity;
    float overhang; /* the share of that which is left where it stands clear of the splats */
};

/* Four numbers from -1 to 1 for each `draw`. */
vec4 stroke_chances(Stroke stroke, uint draw)
{
    return unpackSnorm4x8(random_hash(stroke.seed + draw * 0x9e3779b9u));
}

/* A vector, turned as far as takes the unit vector `from` to `to`. */
vec3 turned_with(vec3 v, vec3 from, vec3 to)
{
    return v - (from + to) * (dot(v, to) / max(1.0 + dot(from, to), 0.01));
}

/* Its course, side and normal, after the hand has had its way. */
Axes stroke_axes(Stroke stroke, Look look, vec3 to_eye, vec4 chance)
{
    const vec3 given = normal_unpack(stroke.normal), course = normal_unpack(stroke.course);
    const vec3 normal = is_two_sided(stroke) && dot(given, to_eye) < 0.0 ? -given : given;
    /* Hair all hangs one way, but paint may be drawn in either. */
    const float sense = look.hand.rise > 0.0 ? dot(course, vec3(0.5, -0.8, -0.3)) : chance.y;
    const float angle = chance.x * (look.hand.wander + 0.5 * PI * look.ruffle)
                        + (abs(chance.z) < look.hand.crossing ? CROSSING_ANGLE : 0.0)
                        + (sense < 0.0 ? PI : 0.0);
    const vec3 way = cos(angle) * course + sin(angle) * cross(given, course);
    return Axes(way, cross(given, way) * (chance.w < 0.0 ? -1.0 : 1.0), normal);
}

/* A stroke that wraps round a form is seen with both its ends drawn to one side. This is how far,
 * as a share of `along`. */
float wrapping(vec3 along, vec3 bow, vec3 to_eye)
{
    const vec3 seen = along - to_eye * dot(along, to_eye);
    return clamp(dot(bow, seen) / (dot(seen, seen) + 0.02 * dot(along, along)), -0.55, 0.55);
}

Laid lay(Subject subject, Stroke stroke)
{
    Look look = subject.look;
    const vec4 turn = stroke_chances(stroke, 1u), shape = stroke_chances(stroke, 2u);
    const vec3 to_eye = eye_from(subject, stroke);
    const Axes own = stroke_axes(stroke, look, to_eye, turn);
    const float facing = dot(own.z, to_eye);
    const vec2 size = unpackHalf2x16(stroke.room) * vec2(look.hand.reach, look.hand.width)
                      * (1.0 + vec2(0.3, 0.22) * shape.xy) * (1.0 - 0.17 * look.underlaid);

    const float shortfall = max(1.0 - facing / (2.0 * LEAST_FACING), 0.0);
    const vec3 plane = normalize(own.z + to_eye * min(LEAST_FACING * shortfall * shortfall, 0.9));
    const vec3 course = turned_with(own.x, own.z, plane), side = turned_with(own.y, own.z, plane);
    const float rise = look.hand.rise * (0.5 + look.impasto) + 0.3 * look.ruffle * shape.z;
    const vec3 along = (course + rise * own.z) * size.x * inversesqrt(1.0 + rise * rise);
    const float bend = stroke.bend * sign(turn.y * turn.w)
                       + shape.w * (look.hand.wander + look.ruffle) / max(size.x, 1.0);
    const vec3 bow =
        0.5 * size.x * size.x
        * (bend * side - unpackHalf2x16(stroke.curve).x * normal_unpack(stroke.normal));
    const float lift = 0.17 * look.impasto * (1.0 + shape.z) * (1.0 + shape.z) * size.y;
    const vec3 moved =
        lift * own.z + along * (look.hand.rise > 0.0 ? 0.8 : wrapping(along, bow, to_eye));

    const Axes rows = subject.sight.rows;
    const float s = stroke.spacing;
    const vec3 centre = sight_see(subject.sight, stroke.centre + s * moved);
    const float opacity =
        opacity_of(subject, stroke, facing, sight_see(subject.sight, stroke.centre).z);
    /* What shows from both sides is mostly a scan, whose inside is dark and must not stand out. */
    const float overhang = !is_two_sided(stroke)
                               ? 1.0
                               : smoothstep(0.0, 0.15, dot(normal_unpack(stroke.normal), to_eye));
    return Laid(centre, axes_project(rows, s * along), axes_project(rows, s * size.y * side),
                axes_project(rows, s * bow), own, size, s * subject.instance.stretch, facing,
                opacity, overhang);
}

/* From pixels to a stroke. With p = (pixel - middle, 1), its ray meets the plane at u = p.u / p.w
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

Chart chart_of(Subject subject, Stroke stroke, Laid laid)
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
                pitch = scale / view.focal;

    Chart chart;
    chart.middle = view.centre + sight.xy * view.focal;
    chart.u = vec3(for_u.xy * pitch, dot(for_u, sight) * scale);
    chart.v = vec3(for_v.xy * pitch, dot(for_v, sight) * scale);
    chart.w = vec3(for_w.xy * pitch, dot(for_w, sight) * scale);
    chart.depth = depth;
    chart.bend = clamp(dot(for_v, laid.bow) * scale / depth, -SHARPEST_BEND, SHARPEST_BEND);
    chart.sag = clamp(dot(for_w, laid.bow) * scale, -2.0 * laid.spacing, 2.0 * laid.spacing);

    /* Samples filter too, so points may be somewhat finer than pixels. */
    const float crowding = 0.5 * float(SHEET_WIDTH) * length(chart.v.xy);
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
    return chart.first + uint(place.y * chart.points.x + place.x);
}

/* How far behind the splats a stroke may lie and still show, in depth. */
float laid_sinking(Laid laid)
{
    const float slant =
        mix(0.05, 1.0 / max(laid.facing, 0.25), smoothstep(-0.05, 0.2, laid.facing));
    return 0.7 * laid.spacing * slant;
}
