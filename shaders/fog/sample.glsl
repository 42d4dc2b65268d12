/* An invocation finds the fog in one cell of the grid, and lights one point of it. Each of nine
 * neighbours takes another depth in the slice and another ray to the sky, and all are pooled later.
 * Nothing here depends on the frame. */
#include "light/light.glsl"

#include "parcel.glsl"
#include "wisps.glsl"

const uint SHARES = FOG_SHARERS * FOG_SHARERS;

/* Cells that are only near a body hold this much of it, so that every ray that meets the body finds
 * its light. */
const float TRACE = 1e-7;

/* The part of a column that a cell holds. */
struct Stretch {
    Ray ray;
    vec2 limits;
    float margin; /* what is within this distance is near */
    float u;      /* picks the point to be lit */
};

/* Sums over bodies; the last two are by the parcel's weight of light. */
struct Blend {
    Parcel parcel;
    float forward, place;
};

/* Where along a crossing the share `u` of the light that it stops has been stopped. */
float stopping_place(Crossing crossing, float u)
{
    const float depth = clamp(crossing.depth, 0.01, THICK);
    return mix(crossing.from, crossing.to, -log(1.0 - u * (1.0 - exp(-depth))) / depth);
}

void add_body(inout Blend blend, FogBody body, Stretch stretch)
{
    const Ray own = own_ray(body, stretch.ray);
    Crossing crossing = cross_body(body, own, length(stretch.ray.direction), stretch.limits);
    if (crossing.depth == 0.0)
        crossing = Crossing(stretch.limits.x,
                            min(stretch.limits.y, stretch.limits.x + stretch.margin), 0.0);
    const float place = stopping_place(crossing, stretch.u);
    const vec3 point = own.origin + place * own.direction;

    const Axes axes = body.to_own.axes;
    const vec3 margins = stretch.margin * sqrt(axes.x * axes.x + axes.y * axes.y + axes.z * axes.z);
    const bool near = body.shape == BODY_EVERYWHERE || all(lessThan(abs(point), 1.0 + margins));
    const float depth = max(crossing.depth, near ? TRACE : 0.0);
    const float noisy =
        HAS(FOG_NOISE) ? depth * wisps_at(body, point, 0.1 * stretch.margin) : depth;
    const float weight = noisy * max(dot(body.albedo, vec3(1.0 / 3.0)), 1e-4);
    const Parcel parcel = body.noise > 0.0 ? Parcel(vec4(weight), 0.0, vec2(depth, noisy))
                                           : Parcel(vec4(weight), depth, vec2(0.0));
    blend = Blend(parcel_sum(blend.parcel, parcel), blend.forward + weight * body.forward,
                  blend.place + weight * place);
}

/* Over the sharers, these are spread evenly round the sphere, and their heights nearly cancel. Over
 * the slices they fill the gaps, so that a small opening is found as often as it should be. */
vec3 any_way(uint share, uint slice)
{
    const vec2 u = sequence_pair(slice, STRIDES_SKY);
    const float turn = 2.0 * PI * (u.x + sequence_pair(share, STRIDES_STEP).x);
    const float height =
        2.0 * (float(int(share)) + (2u * share < SHARES ? u.y : 1.0 - u.y)) / float(SHARES) - 1.0;
    return vec3(cos(turn), 0.0, sin(turn)) * sqrt(max(1.0 - height * height, 0.0))
           + vec3(0.0, height, 0.0);
}

int remainder(int number, uint divisor)
{
    return number - int(divisor) * int((float(number) + 0.5) / float(divisor));
}

/* The invocation's cell, which may lie outside the grid. A workgroup takes a square of a slice. */
ivec3 own_cell(FogGrid grid)
{
    const uvec2 tiles = (uvec2(grid.view.width, grid.view.height) + FOG_TILE - 1u) / FOG_TILE;
    const uint row = group_index() / tiles.x, slice = row / tiles.y;
    const uvec2 tile = uvec2(group_index() - row * tiles.x, row - slice * tiles.y);
    return ivec3(
        tile * FOG_TILE
            + uvec2(gl_LocalInvocationIndex % FOG_TILE, gl_LocalInvocationIndex / FOG_TILE),
        slice);
}

void main()
{
    FogGrid grid = args.grid.at[0];
    const ivec3 cell = own_cell(grid);
    const bool inside = all(lessThanEqual(cell, ivec3(last_column(grid), grid.slices - 1u)));
    const int seat =
        remainder(cell.x, FOG_SHARERS) + int(FOG_SHARERS) * remainder(cell.y, FOG_SHARERS);
    const uint share = uint(remainder(seat + 4 * cell.z, SHARES));

    const Ray ray = world_ray(grid.view, uvec2(cell.xy));
    const float from = slice_start(grid, float(cell.z)), to = slice_start(grid, float(cell.z + 1));
    const float end = fog_end(grid, ray), width = to / grid.view.focal;
    const float start = min(view_start(grid.view, uvec2(cell.xy)), grid.last_start);
    const vec2 limits =
        min(max(vec2(from, cell.z + 1 == grid.slices ? FOG_ENDLESS : to), start), end);
    const float u = (float(remainder(4 * seat + cell.z, SHARES)) + 0.5) / float(SHARES);
    const Stretch stretch =
        Stretch(ray, limits, 3.0 * max((to - from) * length(ray.direction), width), u);

    Blend blend = Blend(NO_PARCEL, 0.0, 0.0);
    const bool wanted = inside && from < end;
    FOR_EACH_BODY(body, bodies_after(args.grid),
                  wanted ? sift(grid.sieve, 0u, vec2(cell.xy)) : uvec2(0u),
                  add_body(blend, body, stretch));

    const float weight = blend.parcel.light.w, mean = 1.0 / max(weight, 1e-30);
    const Surface point = point_in_fog(ray.origin + max(blend.place * mean, width) * ray.direction,
                                       any_way(share, uint(cell.z)), blend.forward * mean,
                                       max(0.4 * (to - from), width));
    const Lit lit = light_surface(args.lighting, grid.view, point, -normalize(ray.direction),
                                  uint(cell.z) * SHARES + share, wanted && weight > 0.0);
    blend.parcel.light.rgb *= lit.shadowed + lit.sky * lit.clear;
    if (!wanted)
        blend.parcel = NO_PARCEL;
    if (inside)
        args.to.at[cell_index(grid, cell.xy, cell.z)] = parcel_pack(blend.parcel);
}
