/* Adds to facets' direct light the one part of light_surface() that has changed: the probes'. */
#version 460
#include "prelude.glsl"

#include "surfel.glsl"

void main()
{
    ShellGrid shell = args.shell.at[0];
    ProbeSet probes = args.lighting.at[0].probes;
    const uint index = args.first + THREAD_INDEX;
    if (index >= shell.count)
        return;
    const Surfel surfel = load_surfel(shell, index);

    /* Their light is smooth, so most facets need only their middle. */
    vec3 light = vec3(0.0);
    int i = 0;
    do {
        const Surface surface = surfel_point(surfel, is_parted(surfel) ? shell.cell : 0.0, i);
        const Ambience baked = probes_at(probes, surface.position, surface.normal, true);
        light = with_point(light,
                           baked.share * surface.albedo * baked_matte(baked.light, surface.normal),
                           surfel, i);
    } while (++i < SURFEL_POINTS && is_parted(surfel));
    shell.values.at[index] = rgb9e5_pack(rgb9e5_unpack(shell.direct.at[index]) + light);
}
