/* Lights facets as the renderer would while the probes are still dark. */
#version 460
#include "prelude.glsl"

#include "surfel.glsl"

void main()
{
    ShellGrid shell = args.shell.at[0];
    const uint index = min(args.first + THREAD_INDEX, shell.count - 1u);
    const Surfel surfel = load_surfel(shell, index);
    View unseen;
    unseen.width = 0u;

    vec3 light = vec3(0.0);
    for (int i = 0; i < SURFEL_POINTS; i++) {
        const Surface surface = surfel_point(surfel, shell.cell, i);
        const Lit lit = light_surface(args.lighting, unseen, surface, surface.normal,
                                      index * uint(SURFEL_POINTS) + uint(i), true);
        light = with_point(light, lit.shadowed + lit.sky * lit.clear, surfel, i);
    }
    light += (surfel.flags & SURFEL_UNLIT) != 0u ? rgb9e5_unpack(surfel.glow) : vec3(0.0);
    if (index == args.first + THREAD_INDEX)
        shell.direct.at[index] = shell.values.at[index] = rgb9e5_pack(light);
}
