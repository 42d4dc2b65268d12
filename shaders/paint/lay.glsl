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
    float overhang; /* only this far from its middle, in u and v, may it stand clear of the hull */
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

/* Two kinds of stroke must not stand out: the large ones that linger under finer ones, and the dark
 * insides of a scan, which shows from both sides. */
float standing_room(Stroke stroke, Look look, vec3 to_eye)
{
    const float outside = smoothstep(0.0, 0.15, dot(normal_unpack(stroke.normal), to_eye));
    const float lingering = smoothstep(0.5, 1.0, look.fineness - stroke.layer);
    return 1.8 * (is_two_sided(stroke) ? outside : 1.0) * (1.0 - 0.6 * lingering);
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
    return Laid(centre, axes_project(rows, s * along), axes_project(rows, s * size.y * side),
                axes_project(rows, s * bow), own, size, s * subject.instance.stretch, facing,
                opacity, standing_room(stroke, look, to_eye));
}

/* How far behind the splats a stroke may lie and still show, in depth. */
float laid_sinking(Laid laid)
{
    const float slant =
        mix(0.05, 1.0 / max(laid.facing, 0.25), smoothstep(-0.05, 0.2, laid.facing));
    return 0.7 * laid.spacing * slant;
}

/* For a shadow map: presses a stroke flat, and changes the view to one in perspective that sees it
 * in the same texels. Returns its depth, which is so far back that it shades no stroke near it. */
float flatten(inout View view, inout Laid laid)
{
    const float depth = laid.centre.z + abs(laid.along.z) + abs(laid.across.z) + laid.spacing;
    view.centre += laid.centre.xy * view.focal;
    view.focal *= laid.spacing;
    view.parallel = 0.0;
    laid.centre = vec3(0.0, 0.0, laid.spacing);
    laid.along.z = laid.across.z = laid.bow.z = 0.0;
    return depth;
}
