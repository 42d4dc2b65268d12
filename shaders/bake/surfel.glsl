/* What the passes that light facets share. An invocation takes one, and lights it at four points.
 */
#include "shell.glsl"

#include "light/light.glsl"

ARGUMENTS(SurfelArguments, args);

const int SURFEL_POINTS = 4;

/* How far a facet may lie from the splats that it stands for, in cells. */
const float FACET_GRAIN = 0.3;

bool is_parted(Surfel surfel)
{
    return (surfel.flags & SURFEL_PARTED) != 0u;
}

/* The middle of one of its quarters; or if it is parted, a corner. It is taken to be matte. */
Surface surfel_point(Surfel surfel, float cell, int point)
{
    const vec3 normal = normal_unpack(surfel.normal), size = abs(normal);
    const vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0)
                      : size.y >= size.z            ? vec3(0, 1, 0)
                                                    : vec3(0, 0, 1);
    const vec2 corner = vec2(ivec2(point, point >> 1) & 1) - 0.5;
    const vec3 aside = (axis.yzx * corner.x + axis.zxy * corner.y)
                       * unpackUnorm4x8(surfel.reach).xyz * (is_parted(surfel) ? 1.9 * cell : cell);
    return Surface(surfel.position + aside - axis * (dot(aside, normal) / dot(axis, normal)),
                   normal, rgb9e5_unpack(surfel.albedo), 0.0, 0.0, 0.0, FACET_GRAIN * cell, 0.0,
                   vec4(0.0), true);
}

/* A facet that a wall may part is as dark as its darkest point, or it would carry light under it.
 */
vec3 with_point(vec3 so_far, vec3 light, Surfel surfel, int point)
{
    return point == 0          ? light
           : is_parted(surfel) ? min(so_far, light)
                               : mix(so_far, light, 1.0 / float(point + 1));
}
