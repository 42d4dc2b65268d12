/* What the passes that send rays from probes share. An invocation takes one slice of one probe's
 * rays, and adds what they find to its sums. */
#include "shell.glsl"

#include "light/panorama.glsl"
#include "light/probes.glsl"

ARGUMENTS(GatherArguments, args);

/* The two shells that a ray may pass through. They are loaded once, outside all loops. */
struct Shells {
    ShellGrid near;
    ShellGrid far;
};

struct Found {
    Hit hit;
    bool far;
};

Found trace(Shells shells, vec3 origin, vec3 direction, float reach, uint seed)
{
    Found found = Found(shell_trace(shells.near, origin, direction, 0.0, reach, seed), false);
    if (HAS(GATHER_FAR) && found.hit.facet == NO_FACET && !found.hit.behind)
        found = Found(shell_trace(shells.far, origin, direction, found.hit.distance, reach, seed),
                      true);
    return found;
}

vec3 on_sphere(vec2 u)
{
    const float height = 1.0 - 2.0 * u.x;
    const vec2 ring = in_disc(vec2(max(1.0 - height * height, 0.0), u.y));
    return vec3(ring.x, height, ring.y);
}

/* A point of a Fibonacci lattice in the unit square, which each probe shifts in its own way. It
 * does so by little, so that neighbouring invocations follow like rays. */
vec2 lattice_point(uint ray, uint probe)
{
    const vec2 shift = fractions(uvec2(random_hash(probe), random_hash(~probe)));
    const float rays = float(int(args.rays));
    return vec2((float(int(ray)) + shift.x) / rays,
                fract(random_fraction(ray * STRIDES_STEP.x) + shift.y * inversesqrt(0.5 * rays)));
}

void add_ray(inout Harmonics sum, vec3 radiance, vec3 direction)
{
    sum = Harmonics(sum.mean + radiance, sum.x + radiance * direction.x,
                    sum.y + radiance * direction.y, sum.z + radiance * direction.z);
}

/* Returns the sums so far. */
Gathered add_slice(Gathereds sums, uint probe, Gathered slice)
{
    const float share = 1.0 / float(int(args.rays));
    Gathered sum = Gathered(NO_LIGHT, 0.0);
    if (args.slice > 0u)
        sum = sums.at[probe];
    sum = Gathered(harmonics_mix(sum.light, 1.0, slice.light, share),
                   sum.backs + share * slice.backs);
    sums.at[probe] = sum;
    return sum;
}
