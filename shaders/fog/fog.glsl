/* The fog between an eye and a point, in one look-up. */
#ifndef FOG_GLSL
#define FOG_GLSL

#include "cell.glsl"
#include "layers.glsl"
#include "view/marks.glsl"

/* Where a ray ends. */
struct Stop {
    float depth;   /* along it; FOG_ENDLESS on the background */
    vec3 normal;   /* of the surface there, or zero */
    float nearest; /* the least depth of that surface in the columns about the ray */
    float start;   /* there is no fog before this, nor before the clip plane */
};

/* A column is cut short by a slanting surface, but by no more than this many times its width, nor
 * this share of its depth. */
const float MOST_CUT_WIDTHS = 24.0, MOST_CUT = 0.3;

/* Pooling brings a column light from this many others each way. */
const float POOLED = 2.0;

Stop stop_in_air(float depth)
{
    return Stop(depth, vec3(0.0), depth, 0.0);
}

/* On what a view shows at a pixel. Near an outline, the surface's plane comes much nearer than the
 * surface does; the view's depths tell how near that is, where they reach. */
Stop stop_on_surface(FogGrids grids, View view, uvec2 pixel, float depth, vec3 normal)
{
    const float focal = grids.at[0].view.focal;
    const vec2 slant = axes_project(view.axes, normal).xy;
    const float reach = (POOLED + 1.0) * view.focal / focal * (abs(slant.x) + abs(slant.y));
    const vec2 place = vec2(ivec2(pixel)) + 0.5 - slant * (reach / (dot(slant, slant) + 1e-12));
    const vec2 held = clamp(place, vec2(0.0), vec2(ivec2(view.width, view.height)) - 0.5);
    const uint mark = mark_high_at(view.target, uint(int(held.y) * int(view.width) + int(held.x)));
    return Stop(depth, normal,
                clamp(held == place ? mark_depth(mark) / view.depth_scale : 0.0,
                      (1.0 - min(MOST_CUT_WIDTHS / focal, MOST_CUT)) * depth, depth),
                pixel_start(view, pixel));
}

/* Which cells of a column hold the fog up to a depth, and none of the slice that the depth is in:
 * there may be other light behind a surface. */
float cells_before(FogGrid grid, float depth)
{
    const float last = float(int(grid.slices) - 1);
    const float earlier = (depth + grid.shift) * grid.thinner;
    const float within = grid.slices_per_stop * log2(max(earlier / grid.start, 1.0));
    const float beyond = max(earlier - grid.shift - grid.last_start, 0.0);
    return max(min(within, last) - grid.tail / (grid.tail + beyond), 0.0);
}

/* The grid's fog up to `point`, in the columns about the one that holds `through`; both are in the
 * space of its view, as is the normal. Each column stops where it would meet the surface, and only
 * then are they blended, so that none brings light from behind a wall that is seen aslant. */
Cell grid_fog(FogGrid grid, vec3 through, vec3 point, vec3 normal, float least)
{
    through.z = max(through.z, 1e-6 * grid.start);
    const vec2 place =
        clamp(view_project(grid.view, through).xy, vec2(0.0), vec2(last_column(grid)) - 1e-3);
    const vec2 first = floor(place), t = place - first;
    const float plane = dot(point, normal), pooling = POOLED * (abs(normal.x) + abs(normal.y));

    CellSum sum = CellSum(vec4(0.0), 0.0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        const vec2 corner = vec2(i & 1, i >> 1), weights = mix(1.0 - t, t, bvec2(corner));
        const float closing =
            (dot(first + corner - grid.view.centre, normal.xy) - pooling) / grid.view.focal
            + normal.z;
        const float met = closing < 0.0 && plane < 0.0 ? plane / closing : point.z;
        const float cells = cells_before(grid, min(max(met, least), point.z));
        const int slice = min(int(cells), int(grid.slices) - 2),
                  index = cell_index(grid, ivec2(first + corner), slice);
        const float weight = weights.x * weights.y, further = cells - float(slice);
        sum = cell_sum(sum, cell_at(grid.view.target, index, weight * (1.0 - further)));
        sum = cell_sum(sum, cell_at(grid.view.target, index + cell_index(grid, ivec2(0), 1),
                                    weight * further));
    }
    return cell_mean(sum);
}

/* Sums over the bodies along a ray. */
struct Depths {
    float plain, noisy; /* optical depths */
    vec2 middle;        /* where they stop light, times y */
};

void add_crossing(inout Depths depths, FogBody body, Ray ray, vec2 limits)
{
    const Crossing crossing = cross_body(body, own_ray(body, ray), length(ray.direction), limits);
    const float depth = min(crossing.depth, THICK),
                place = mix(crossing.from, crossing.to, 1.0 / (2.0 + depth));
    depths.plain += body.noise > 0.0 ? 0.0 : crossing.depth;
    depths.noisy += body.noise > 0.0 ? crossing.depth : 0.0;
    depths.middle += min(depth, 1.0) / max(place, 1e-9) * vec2(place, 1.0);
}

/* The light that fog adds along a ray from near the grid's eye, and its opacity. `which` are the
 * bodies that the ray may meet. */
vec4 fog_along(FogGrids grids, uvec2 which, Ray ray, Stop stop)
{
    FogGrid grid = grids.at[0];
    FogBodies bodies = bodies_after(grids);
    const float end = min(stop.depth, fog_end(grid, ray));
    const Ray own = Ray(axes_project(grid.view.axes, ray.origin - grid.view.eye),
                        axes_project(grid.view.axes, ray.direction));
    const vec2 limits =
        vec2(min(max(clip_start(grid.view, own.origin, own.direction), stop.start), end), end);
    Depths depths = Depths(0.0, 0.0, vec2(0.0));
    FOR_EACH_BODY(body, bodies, which, add_crossing(depths, body, ray, limits));

    /* A ray from the edge of a lens crosses columns; take the one where it meets most fog. */
    const float middle =
        HAS(FOG_STRAYS) && depths.middle.y > 1e-30 ? depths.middle.x / depths.middle.y : end;
    const Cell cell =
        grid_fog(grid, own.origin + middle * own.direction, own.origin + end * own.direction,
                 axes_project(grid.view.axes, stop.normal), stop.nearest);

    const FogBody first = load_body(bodies, 0u);
    const Layer fog = HAS(FOG_MIXED) ? layers_along(bodies, which, ray, limits, cell.thickened)
                                     : layer_of(first, ray, limits, 1.0);
    return opacity_of(depths.plain + depths.noisy * cell.thickened)
           * vec4(fog.albedo * cell.light + fog.glow, 1.0);
}

#endif
