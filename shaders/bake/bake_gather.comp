/* Rays in all directions find the sky, and the light that facets reflect. After its last slice, a
 * probe takes on that light, and what comes straight from things that glow. */
#version 460
#include "prelude.glsl"

#include "gather.glsl"

/* The level of a panorama that is blurred about as widely as rays are spread. */
const uint SKY_LEVEL = PANORAMA_LEVELS - 4u;

void main()
{
    Shells shells = Shells(args.near.at[0], args.far.at[0]);
    const SkyLight sky = args.lighting.at[0].sky;
    PanoramaView panorama =
        PanoramaView(args.lighting.at[0].panorama.levels[SKY_LEVEL],
                     args.lighting.at[0].panorama.axes, args.lighting.at[0].panorama.gain);
    const vec3 horizon = HAS(GATHER_GROUND) ? rgb9e5_unpack(args.horizon.at[0]) : vec3(0.0);
    LightProbes probes = args.lighting.at[0].probes.probes;
    if (THREAD_INDEX >= args.count)
        return;

    const Lookout lookout = args.lookouts.at[THREAD_INDEX];
    Gathered slice = Gathered(NO_LIGHT, 0.0);
    for (uint i = 0u; i < SLICE_RAYS; i++) {
        const uint ray = args.slice * SLICE_RAYS + i;
        const vec3 direction = on_sphere(lattice_point(ray, lookout.probe));
        const Found found = trace(shells, lookout.position, direction, 1e30,
                                  random_hash(ray) + lookout.probe * 77u);
        vec3 radiance =
            HAS(GATHER_GROUND) && direction.y < 0.0 ? horizon
            : HAS(LIGHT_PANORAMA)
                ? panorama.gain
                      * panorama_radiance(panorama.texture, axes_project(panorama.axes, direction))
                : sky_radiance(sky, direction, 0.05);
        if (found.hit.facet != NO_FACET)
            radiance = rgb9e5_unpack(
                (found.far ? shells.far.values : shells.near.values).at[found.hit.facet]);
        add_ray(slice.light, found.hit.behind ? vec3(0.0) : radiance, direction);
        slice.backs += found.hit.behind ? 1.0 : 0.0;
    }

    const Gathered sum = add_slice(args.sums, lookout.probe, slice);
    if ((args.slice + 1u) * SLICE_RAYS == args.rays)
        probes.at[lookout.probe] = probe_with_light(
            probes.at[lookout.probe], gathered_light(sum, args.glows.at[lookout.probe]),
            sum.backs > MOST_BACKS);
}
