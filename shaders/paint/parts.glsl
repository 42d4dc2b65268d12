/* A workgroup takes a bunch, and an invocation lists the parts of one stroke if it could be seen.
 * Most cannot, so this makes do with rough measures. */
#include "tasks.glsl"

#include "chart.glsl"

#include "comb.glsl"

/* A part has about this many pixels, which repay its set-up and keep lanes in step. */
const float PART_PIXELS = 160.0;
/* A stroke whose spacing is fewer pixels than this is judged by three points. What is lost is a
 * sliver, where its neighbours or the hull show instead. */
const float SMALL_PIXELS = 12.0;
/* A stroke that is seen this many pixels wide, or more, may be drawn in quads. */
const float BROAD_PIXELS = 6.0;
const float OVERHANG = 1.5; /* in spacings */

/* `sides` is about how many pixels long and wide the stroke is. */
void add_parts(View view, Task task, vec2 sides)
{
    const vec2 size = vec2(ivec2(view.width, view.height));
    const float wanted = min(sides.x * sides.y, size.x * size.y) / PART_PIXELS;
    const uint shift = uint(log2(clamp(sqrt(wanted) * 0.5, 1.0, MOST_PARTS_ACROSS)));
    const uint down = min((uint(wanted) >> shift) + 1u, MOST_PARTS_DOWN);
    task.part |= down << 5 | shift;
    add_tasks(LIST_PARTS, task, down << shift, uvec2(0u, 1u << 16), PASS_GROUP);
}

vec3 corner_of(Laid laid, int i)
{
    return laid.centre + laid.bow + (i < 2 ? laid.along : -laid.along)
           + ((i & 1) == 0 ? laid.across : -laid.across);
}

/* In a shadow map, only a stroke that has a corner well beyond an outline adds anything. */
bool overhangs(View view, Laid laid)
{
    const float beyond = flatten(view, laid) + OVERHANG * laid.spacing;
    const vec2 last = vec2(ivec2(view.width, view.height) - 1);
    uint deepest = 0u;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const ivec2 texel =
            ivec2(clamp(view_project(view, corner_of(laid, i)).xy, vec2(0.0), last));
        deepest = max(deepest, mark_high_at(view.target, texel.y * view.width + texel.x));
    }
    const ivec4 box = pixels_of(view, laid);
    return all(lessThanEqual(box.xy, box.zw)) && deepest > mark_high(beyond * view.depth_scale, 0u);
}

/* `pixels` span its spacing. What is sheer is seen through at single pixels. */
bool suits_quads(Subject subject, Stroke stroke, Laid laid, float pixels)
{
    float burial = 0.0;
    UNROLL
    for (int i = 0; i < 4; i++)
        burial = min(burial, burial_of(subject.view, corner_of(laid, i)));
    return burial > -CLEARANCE * laid.spacing
           && 2.0 * laid.size.y * max(laid.facing, LEAST_FACING) * pixels > BROAD_PIXELS
           && subject.instance.opacity * material_opacity(stroke.material) > 0.999;
}

bool is_hidden(Subject subject, Stroke stroke, Laid laid)
{
    if (HAS(PAINT_CAST))
        return !overhangs(subject.view, laid);
    const float reach = reach_of(laid).z, nearest = laid.centre.z - reach - laid_sinking(laid);
    return laid.centre.z + reach <= 0.0
           || !box_is_open(subject.view, pixels_of(subject.view, laid),
                           max(nearest, screen_of(subject, stroke, laid)));
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Task bunch = task_at(LIST_BUNCHES, group_index());
    Subject subject = subject_of(view, bunch.instance);
    const uint number = bunch.number * BUNCH_STROKES + gl_LocalInvocationIndex;
    const Stroke stroke = load_stroke(subject.look, number);
    const float facing = dot(normal_unpack(stroke.normal), eye_from(subject, stroke));
    const vec3 centre = sight_see(subject.sight, stroke.centre);
    if (!has_task(LIST_BUNCHES, group_index()) || has_sprigs(subject.look)
        || !has_footing(subject, stroke)
        || opacity_of(subject, stroke, is_two_sided(stroke) ? 1.0 : facing, centre.z) <= 0.0)
        return;

    const Hand hand = subject.look.hand;
    const vec2 size = unpackHalf2x16(stroke.room) * vec2(hand.reach, hand.width);
    const float spacing = stroke.spacing * subject.instance.stretch;
    const float pixels = spacing * view.focal / divisor(view, max(centre.z, spacing));
    const vec3 end = axes_project(subject.sight.rows, normal_unpack(stroke.course))
                     * (0.7 * size.x * stroke.spacing);
    const float margin = (1.8 + size.x * hand.rise) * spacing;
    const float buried =
        HAS(PAINT_CAST) ? 0.0
                        : min(burial_of(view, centre),
                              min(burial_of(view, centre + end), burial_of(view, centre - end)));
    const Laid laid = lay(subject, stroke);
    if ((pixels < SMALL_PIXELS && buried > margin) || is_hidden(subject, stroke, laid))
        return;

    const float blur = view.blur * abs(1.0 / max(centre.z, spacing) - view.defocus);
    const bool in_quads = !HAS(PAINT_CAST) && suits_quads(subject, stroke, laid, pixels);
    add_parts(view, Task(bunch.instance, number, in_quads ? PART_IN_QUADS : 0u),
              (in_quads ? 1.0 : 2.0) * (size * pixels * vec2(1.0, max(abs(facing), 0.5)) + blur));
}
