/* A workgroup takes a part of a sprig, and walks the rays of its pixels through the lattice, in
 * small blocks whose rays keep in step. Those that meet it claim the canvas, or mark a shadow. */
#version 460
#include "prelude.glsl"

#define PAINT_GROUP LANES
#include "tasks.glsl"

#include "canvas.glsl"
#include "slabs.glsl"
#include "sprig.glsl"
#include "view/sheer.glsl"

/* In cells. No wall is as thin as the least step. */
const float LEAST_STEP = 0.6, TOUCHING = 0.08;

/* In cells, at a place in the lattice. */
float distance_at(Longs cells, Lattice lattice, vec3 place)
{
    const vec3 first = cell_at(lattice, place), part = place - first;
    const uvec2 corners = unpackUint2x32(cells.at[point_number(lattice, first)]);
    const vec4 face = mix(unpackUnorm4x8(corners.x), unpackUnorm4x8(corners.y), part.z);
    const vec2 edge = mix(face.xy, face.zw, part.y);
    return mix(edge.x, edge.y, part.x) * (255.0 / SPRIG_STEPS) - 1.0;
}

/* The depth at which a ray meets the sprig, or zero. It may give up beyond `limit`, but what it
 * finds before that does not depend on it. */
float walk(Longs cells, Lattice lattice, Ray ray, float limit)
{
    const vec3 way = normalize(ray.direction / dot(abs(ray.direction), vec3(1.0)));
    const float speed = dot(way, ray.direction);
    const vec2 span = box_span(ray.origin, pace_of(way, 1e-6), vec3(0.0), lattice.points - 1.0);
    const float start = max(span.x, 0.0), end = min(span.y, limit * speed + 1.5) - start;
    const vec3 entry = ray.origin + start * way;

    float gone = 0.0, room = 1.0;
    do {
        if (gone < end && room >= TOUCHING) {
            room = distance_at(cells, lattice, entry + gone * way);
            gone += room < TOUCHING ? room : max(room, LEAST_STEP);
        }
    } while (gone < end && room >= TOUCHING);
    return room < TOUCHING ? (start + gone) / speed : 0.0;
}

void draw_pixel(View view, Task task, Longs cells, Lattice lattice, Transform into, float sheer,
                uvec2 pixel, bool wanted)
{
    const uint index = pixel.y * view.width + pixel.x;
    const uint beneath = mark_high_at(view.target, index);
    const uint front = HAS(PAINT_CAST)
                           ? beneath
                           : min(beneath, high_of_claim(Words(args.canvas).at[2u * index + 1u]));
    const bool seen =
        wanted && (!HAS(PAINT_CAST) || is_castable(view, pixel))
        && !(HAS(PAINT_SHEER) && sees_through(task.instance, pixel, view.serial, sheer));
    const float depth = walk(cells, lattice, lattice_ray(view, into, pixel),
                             seen ? 1.0001 * depth_of_mark(view, front) : -1e9 / view.depth_scale);
    const uint high = mark_high(depth * view.depth_scale, 0u);
    if (depth <= 0.0 || high > beneath || (HAS(PAINT_CLIPPED) && !view_keeps(view, pixel, depth)))
        return;
    if (HAS(PAINT_CAST))
        atomicMin(view.target.at[index], mark_of(high, 0u));
    else
        atomicMin(args.canvas.at[index],
                  claim_of(rank_standing(view, depth), task.instance, task.number));
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Task task = task_at(LIST_PARTS, group_index());
    Subject subject = subject_of(view, task.instance);
    const Stroke stroke = load_stroke(subject.look, task.number);
    const Stood stood = stand(subject, stroke);
    const Lattice lattice = lattice_of(subject, stood);
    const Transform into = into_lattice(subject.sight, stood, lattice);
    const float sheer = subject.instance.opacity * material_opacity(stroke.material);

    float nearest;
    const ivec4 box = sprig_pixels(nearest, subject, stood, lattice);
    const ivec2 first = box.xy + PART_SIDE * ivec2(task.part & 0xffffu, task.part >> 16);
    const ivec2 last = min(first + PART_SIDE - 1, box.zw);
    if (!has_task(LIST_PARTS, group_index()) || any(greaterThan(first, last)))
        return;

    const int across = gl_WorkGroupSize.x > 16u ? 8 : 4, lane = int(gl_LocalInvocationIndex);
    const ivec2 block = ivec2(across, int(gl_WorkGroupSize.x) / across);
    ivec2 corner = first;
    do {
        const ivec2 pixel = corner + ivec2(lane % across, lane / across);
        draw_pixel(view, task, Longs(subject.look.covers), lattice, into, sheer,
                   uvec2(min(pixel, last)), all(lessThanEqual(pixel, last)));
        corner = corner.x + block.x <= last.x ? ivec2(corner.x + block.x, corner.y)
                                              : ivec2(first.x, corner.y + block.y);
    } while (corner.y <= last.y);
}
