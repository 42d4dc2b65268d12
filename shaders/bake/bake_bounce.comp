/* Adds to facets' direct light the one part of light_surface() that has changed: the probes'. */
#version 460
#include "prelude.glsl"

#include "surfel.glsl"

vec3 probe_light(ProbeSet probes, Surface surface)
{
    const Ambience baked = probes_at(probes, surface.position, surface.normal, true);
    return baked.share * surface.albedo * baked_matte(baked.light, surface.normal);
}

void main()
{
    ShellGrid shell = args.shell.at[0];
    ProbeSet probes = args.lighting.at[0].probes;
    const uint index = args.first + THREAD_INDEX;
    if (index >= shell.count)
        return;
    const Surfel surfel = load_surfel(shell, index);

    /* Their light is smooth, so most facets need only their middle. Without the `if`, lavapipe 22.3
     * would spoil it. */
    const int points = is_parted(surfel) ? SURFEL_POINTS : 1;
    vec3 light = vec3(0.0);
    int i = 0;
    do {
        if (i < points)
            light = with_point(
                light, probe_light(probes, surfel_point(surfel, points > 1 ? shell.cell : 0.0, i)),
                surfel, i);
    } while (++i < points);
    shell.values.at[index] = rgb9e5_pack(rgb9e5_unpack(shell.direct.at[index]) + light);
}
