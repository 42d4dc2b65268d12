/* A stroke that is a whole model, as one view sees it. It stands on the surface and owes nothing to
 * the eye; where a sheet would fade, it shrinks. */
#include "lay.glsl"
#include "view/bounds.glsl"

/* A part of a sprig is a square of pixels with this side. Task.part has its row above 16 bits of
 * column. */
const int PART_SIDE = 32;
/* Cells are between this many pixels wide and half that, where the sprig has any so fine. */
const float CELL_PIXELS = 0.8;

struct Stood {
    Axes axes; /* the sprig's, in the model, of unit length */
    vec3 foot;
    float size; /* of the sprig's unit, in the model; zero if it does not show */
};

float sprig_size(Subject subject, Stroke stroke, float chance)
{
    const vec2 room = unpackHalf2x16(stroke.room);
    const float lingering = smoothstep(0.3, 1.1, subject.look.fineness - stroke.layer);
    return stroke.spacing * sqrt(sqrt(room.x * room.y)) * (1.0 + 0.12 * chance)
           * (1.0 - 0.45 * lingering)
           * opacity_of(subject, stroke, 1.0, sight_see(subject.sight, stroke.centre).z);
}

/* A flat one rises from its heel, and without impasto any is half sunk. */
Stood stand(Subject subject, Stroke stroke)
{
    Look look = subject.look;
    const vec4 shape = stroke_chances(stroke, 2u);
    const Axes own =
        stroke_axes(stroke, look, normal_unpack(stroke.normal), stroke_chances(stroke, 1u));
    const vec2 lean =
        (0.06 + 0.9 * look.ruffle) * shape.xy - vec2(look.hand.rise * look.impasto, 0.0);
    const vec3 up = normalize(axes_apply(own, vec3(lean, 1.0)));
    const vec3 ahead = normalize(own.x - up * dot(own.x, up));

    const float size = sprig_size(subject, stroke, shape.z), low = 1.0 - look.impasto;
    const float lift = 0.8 * look.hand.reach * max(dot(ahead, own.z), 0.0);
    return Stood(Axes(ahead, up, cross(ahead, up)),
                 stroke.centre
                     + size * (lift * own.z - 0.5 * low * low * low * look.sprig.height * up),
                 size);
}

/* Samples differ in where they change level, so that it happens by degrees. */
Lattice lattice_of(Subject subject, Stood stood)
{
    View view = subject.view;
    const float depth = max(sight_see(subject.sight, stood.foot).z, 0.0);
    const float cell = subject.look.sprig.cell * stood.size * subject.instance.stretch;
    const float fitting = CELL_PIXELS * divisor(view, depth) / max(view.focal * cell, 1e-30);
    const float level = log2(fitting + 1e-9) + 0.5 * sequence_pair(view.serial, STRIDES_STEP).x;
    Reader r = reader_at(uint64_t(subject.look.lattices),
                         uint(clamp(level, 0.0, float(SPRIG_LEVELS - 1u))), Lattice_bytes);
    return Lattice(read_vec3(r), read_float(r), read_vec3(r), read_uint(r));
}

/* The pixels that could see a lattice, and the least depth that they could see it at. */
ivec4 sprig_pixels(out float nearest, Subject subject, Stood stood, Lattice lattice)
{
    const Axes rows = subject.sight.rows;
    const vec3 half_sides = 0.5 * (lattice.points - 1.0) * lattice.cell;
    const vec3 centre =
        sight_see(subject.sight,
                  stood.foot + stood.size * axes_apply(stood.axes, lattice.corner + half_sides));
    const vec3 reach = stood.size
                       * (half_sides.x * abs(axes_project(rows, stood.axes.x))
                          + half_sides.y * abs(axes_project(rows, stood.axes.y))
                          + half_sides.z * abs(axes_project(rows, stood.axes.z)));
    nearest = centre.z - reach.z;
    return centre.z + reach.z > 0.0 ? pixels_near(subject.view, centre, reach)
                                    : ivec4(0, 0, -1, -1);
}

/* From the view's space to a lattice's, in which its points lie at whole numbers. */
Transform into_lattice(Sight sight, Stood stood, Lattice lattice)
{
    const float scale = 1.0 / max(stood.size * lattice.cell, 1e-30);
    return Transform(Axes(axes_project(stood.axes, sight.axes.x) * scale,
                          axes_project(stood.axes, sight.axes.y) * scale,
                          axes_project(stood.axes, sight.axes.z) * scale),
                     axes_project(stood.axes, sight.eye - stood.foot) * scale
                         - lattice.corner / lattice.cell);
}

Ray lattice_ray(View view, Transform into, uvec2 pixel)
{
    const Ray own = view_ray(view, vec2(ivec2(pixel)), eye_stray(view, pixel));
    return Ray(transform_apply(into, own.origin), axes_apply(into.axes, own.direction));
}

/* The first point of the cell that holds a place. */
vec3 cell_at(Lattice lattice, vec3 place)
{
    return clamp(floor(place), vec3(0.0), lattice.points - 2.0);
}

uint point_number(Lattice lattice, vec3 point)
{
    return lattice.first
           + uint(int((point.z * lattice.points.y + point.y) * lattice.points.x + point.x));
}
