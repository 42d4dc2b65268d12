/* Reads a Bulk; see druse.h. Places are in its voxels, from the first. */
#include "view/druse.h"

vec3 bulk_place(Bulk bulk, vec3 model_point)
{
    return (model_point - bulk.first) / bulk.voxel;
}

uint bulk_word(Bulk bulk, ivec3 voxel)
{
    return bulk.words.at[(voxel.z * int(bulk.size.y) + voxel.y) * int(bulk.size.x) + voxel.x];
}

/* The nearest voxel's distance. */
float bulk_roughly(Bulk bulk, vec3 place)
{
    const uint word = bulk_word(bulk, ivec3(clamp(place + 0.5, vec3(0.0), bulk.size - 1.0)));
    return float(int(word >> 24) - BULK_SURFACE) / BULK_STEPS;
}

/* The linear colour, and the distance in voxels, which is never much more than the true one. */
vec4 bulk_at(Bulk bulk, vec3 place)
{
    place = clamp(place, vec3(0.0), bulk.size - 1.001);
    const vec3 within = fract(place);
    vec4 sum = vec4(0.0);
    UNROLL
    for (int i = 0; i < 8; i++) {
        const ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        const vec3 weights = mix(1.0 - within, within, bvec3(corner));
        sum += weights.x * weights.y * weights.z
               * unpackUnorm4x8(bulk_word(bulk, ivec3(place) + corner));
    }
    return vec4(srgb_to_linear(sum.r), srgb_to_linear(sum.g), srgb_to_linear(sum.b),
                (255.0 * sum.a - BULK_SURFACE) / BULK_STEPS);
}
