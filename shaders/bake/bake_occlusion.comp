/* An invocation sends short rays from one facet of a model, and finds the harmonics of those that
 * the model stops. Every facet sends the same, so that the result has no noise. */
#version 460
#include "prelude.glsl"

#include "shell.glsl"

#include "light/sky.glsl"

ARGUMENTS(SurfelArguments, args);

/* In cells. Where a surface bends, a facet overhangs the next, whose rays meet its back close by.
 */
const float LIFT = 0.35, OVERHANG = 0.9;

void main()
{
    ShellGrid shell = args.shell.at[0];
    const uint index = args.first + THREAD_INDEX;
    if (index >= shell.count)
        return;
    const Surfel surfel = load_surfel(shell, index);
    const vec3 normal = normal_unpack(surfel.normal),
               origin = surfel.position + LIFT * shell.cell * normal;

    vec4 hidden = vec4(0.0);
    for (uint ray = 0u; ray < SLICE_RAYS; ray++) {
        const vec3 direction =
            about_normal(normal, in_disc(vec2((float(int(ray)) + 0.5) / float(SLICE_RAYS),
                                              random_fraction(ray * STRIDES_STEP.x))));
        const Hit hit = shell_trace(shell, origin, direction, 0.0, args.reach, random_hash(ray));

        /* What lies farther off the probes have seen. With this weight, matte under an even light
         * loses just what it should, though the harmonics have no second order. */
        const float far = hit.distance / args.reach,
                    near = hit.facet == NO_FACET
                                   || (hit.behind && hit.distance < OVERHANG * shell.cell)
                               ? 0.0
                               : 1.0 - far * far;
        hidden += vec4(direction, 1.0) * (near / (1.0 + 2.0 * dot(direction, normal)));
    }
    shell.values.at[index] = packSnorm4x8(hidden * (2.0 / float(SLICE_RAYS)));
}
