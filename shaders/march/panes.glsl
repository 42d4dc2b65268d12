/* A workgroup marks the pixels of one pane where one instance's bricks are the nearest thing. It
 * sends a beam for each square of pixels, and then a ray for each pixel of those that met anything.
 */
#include "spot.glsl"
#include "trace.glsl"
#include "view/guise.glsl"
#include "view/marks.glsl"

layout(LANES) in;
ARGUMENTS(MarchArguments, args);

const uint BEAM_SIDE = 4u, BEAM_PIXELS = BEAM_SIDE * BEAM_SIDE;
const uint BEAMS_ACROSS = PANE_SIDE / BEAM_SIDE, BEAMS = BEAMS_ACROSS * BEAMS_ACROSS;

/* In pixels: to a corner's ray, and a little for the error of its level. */
const float BEAM_RADIUS = 2.5;

struct Job {
    View view;
    Solid solid;
    Sighting sighting;
    uvec2 first; /* pixels, both ends included */
    uvec2 last;
    float opacity;
    uint flags;
    Guise guise; /* only where instances are cut */
};

shared uint live_count, live_beams[BEAMS];
shared float live_depths[BEAMS];

uvec2 beam_corner(Job job, uint beam)
{
    return job.first + BEAM_SIDE * uvec2(beam % BEAMS_ACROSS, beam / BEAMS_ACROSS);
}

/* The depth beyond which nothing can win a pixel. It only ever ends a search, so it does not matter
 * that other workgroups lower it meanwhile. */
float hidden_depth(Job job, uint high)
{
    return min(mark_depth(high | 0xffu) * 1.0001 / job.view.depth_scale, job.sighting.farthest);
}

float send_beam(Job job, uvec2 corner)
{
    View view = job.view;
    const Axes axes = job.solid.sight.axes;
    const float widest =
        sqrt(max(dot(axes.x, axes.x), dot(axes.y, axes.y)) + abs(dot(axes.x, axes.y))) / view.focal;
    const float blur = 1.42 * view.blur, spare = DOUBT + FUZZ_MARGIN * job.solid.reach;

    const Ray ray = sight_ray(
        job.solid.sight, view_ray(view, vec2(ivec2(corner)) + 0.5 * (BEAM_SIDE - 1u), vec2(0.0)));
    const vec2 depths = vec2(job.sighting.nearest, job.sighting.farthest);
    const vec2 radii = spare
                       + widest
                             * (BEAM_RADIUS * mix(depths, vec2(1.0), view.parallel)
                                + blur * abs(1.0 - depths * view.defocus));
    const Course course = course_of(job.solid, ray, depths, max(radii.x, radii.y));
    const float slope = max(radii.y - radii.x, 0.0) / (depths.y - depths.x);
    return trace_beam(job.solid, course, radii.x + slope * (course.depth - depths.x),
                      slope / course.speed);
}

bool is_seen_through(Job job, uvec2 pixel, float opacity)
{
    return sees_through(job.sighting.instance, pixel, job.view.serial, job.opacity * opacity);
}

float opacity_at(Job job, Aim aim, Course course, float travelled)
{
    int level = level_for(job.view, job.solid, aim, depth_at(course, travelled));
    const Probe probe =
        seek_surface(job.solid, level, aim.least, course.start + travelled * course.way);
    return material_opacity(
        spot_of(job.solid, level, probe, one_edge(probe, course.way, 0.0), vec3(0.0)).material);
}

bool is_missing(Job job, uvec2 pixel, Course course, float travelled)
{
    const vec3 point = course.start + travelled * course.way + BRICK_OFFSET;
    return !is_there(job.guise, job.flags, point * job.solid.voxel,
                     job.view.parallel > 0.0
                         && fog_stops(job.guise, job.flags, job.sighting.instance, pixel, 1.0));
}

void send_ray(Job job, uvec2 pixel, float clear)
{
    View view = job.view;
    const uint index = pixel.y * view.width + pixel.x;
    const Aim aim = aim_of(view, job.solid, job.sighting.instance, pixel);
    const Ray ray = sight_ray(job.solid.sight, pixel_ray(view, pixel));
    const vec2 depths = vec2(max(clear, view_start(view, pixel)),
                             hidden_depth(job, mark_high_at(view.target, index)));
    const Course course = course_of(job.solid, ray, depths, FUZZ_MARGIN * job.solid.reach);

    const bool passes = is_seen_through(job, pixel, 1.0);
    Walk walk = Walk(0.0, course.depth > 0.0, passes ? RAY_STEPS : 0, false);
    bool met, goes_on;
    do {
        met = trace_ray(walk, view, job.solid, aim, course);
        goes_on = HAS(MARCH_SHEER) && met
                  && is_seen_through(job, pixel, opacity_at(job, aim, course, walk.travelled));
        goes_on = goes_on || (met && is_missing(job, pixel, course, walk.travelled));
        if (goes_on)
            walk = Walk(advanced(walk.travelled, 0.05), false, walk.steps + SEEK_STEPS,
                        fades_among(job.flags) != 0u && !walk.behind);
    } while (HAS(MARCH_SHEER | DRAW_CUT) && goes_on);

    if (met) {
        const uint high =
            mark_high(depth_at(course, walk.travelled) * view.depth_scale, SLOT_BRICKS << 8);
        atomicMin(view.target.at[index],
                  mark_of(high, SLOT_BRICKS << 8) | uint64_t(job.sighting.instance));
    }
}

void main()
{
    const uint count = args.work.at[0].count, lane = gl_LocalInvocationIndex;
    const Pane pane = args.panes.at[min(group_index(), count - 1u)];
    const Sighting sighting = args.sightings.at[pane.sighting];
    View view = args.views.at[0];
    Instance instance = load_instance(args.instances, sighting.instance);
    Guise guise;
    if (CUTS(DRAW_CUT))
        guise = guise_of(args.instances, instance);
    Job job = Job(view, solid_of(view, instance), sighting, pixel_unpack(pane.first),
                  pixel_unpack(sighting.last), instance.opacity, instance.flags, guise);

    if (lane == 0u)
        live_count = 0u;
    barrier();
    for (uint beam = lane; beam < BEAMS && group_index() < count; beam += gl_WorkGroupSize.x) {
        const uvec2 corner = beam_corner(job, beam);
        float clear = -1.0;
        if (all(lessThanEqual(corner, job.last)))
            clear = send_beam(job, corner);
        if (clear >= 0.0) {
            const uint place = atomicAdd(live_count, 1u);
            live_beams[place] = beam;
            live_depths[place] = clear;
        }
    }
    barrier();
    for (uint i = lane; i < live_count * BEAM_PIXELS; i += gl_WorkGroupSize.x) {
        const uvec2 pixel = beam_corner(job, live_beams[i / BEAM_PIXELS])
                            + uvec2(i % BEAM_SIDE, i / BEAM_SIDE % BEAM_SIDE);
        if (all(lessThanEqual(pixel, job.last)))
            send_ray(job, pixel, live_depths[i / BEAM_PIXELS]);
    }
}
