/* A workgroup gives each splat of a cluster the occlusion of the facets about it that face its way.
 */
#version 460
#include "prelude.glsl"

#include "shell.glsl"

#include "view/load.glsl"

ARGUMENTS(SpreadArguments, args);

/* `place` is in cells. */
vec4 occlusion_at(ShellGrid shell, vec3 place, vec3 normal)
{
    const ivec3 last = ivec3(shell.size) - 1, first = ivec3(floor(place - 0.5));
    vec4 sum = vec4(0.0);
    float total = 1e-9;
    for (int corner = 0; corner < 8; corner++) {
        const ivec3 cell =
            clamp(first + (ivec3(corner, corner >> 1, corner >> 2) & 1), ivec3(0), last);
        const uint brick_index = grid_brick(cell, (last.xy >> 2) + 1);
        const uvec2 brick = unpackUint2x32(shell.bricks.at[brick_index]);
        const vec3 own = place - vec3(cell), near = max(1.0 - abs(own - 0.5), 0.0);
        uvec2 facets = uvec2(0u);
        if (cell_is_set(brick, grid_bit(cell)))
            facets = cell_facets(shell, brick_index, brick, grid_bit(cell));
        for (uint i = facets.x; i < facets.y; i++) {
            const Facet facet = load_facet(shell, i);
            const float alike = max(dot(facet_normal(facet), normal) - 0.2, 0.0),
                        off = dot(facet_normal(facet), own) - facet.offset;
            const float weight = near.x * near.y * near.z * alike * alike / (0.1 + off * off);
            sum += weight * unpackSnorm4x8(shell.values.at[i]);
            total += weight;
        }
    }
    return sum / (2.0 * total);
}

void main()
{
    ShellGrid shell = args.shell.at[0];
    if (group_index() >= args.count)
        return;
    const Cluster cluster = load_cluster(args.clusters, group_index());
    const Decoder decoder = cluster_decoder(cluster);
    for (uint i = gl_LocalInvocationIndex; i < cluster_splat_count(cluster); i += BAKE_GROUP) {
        const uint place = cluster.words + i * decoder.stride;
        const uint first = args.words.at[place], last = args.words.at[place + decoder.stride - 1u];
        const vec3 at = (decode_position(decoder, first) - shell.corner) / shell.cell;

        /* A splat with two sides is left to the ray that the renderer sends from the one it sees.
         */
        const uint word =
            packSnorm4x8(occlusion_at(shell, at, decode_normal(decoder, first, last)));
        args.hidden.at[group_index() * CLUSTER_SPLATS + i] =
            i >= cluster_one_sided_count(cluster) ? NO_OCCLUSION : word;
    }
}
