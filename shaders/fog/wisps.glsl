/* The noise of fog. */
#include "base/random.h"

const int OCTAVES = 3;

/* From -1 to 1, with about one hill or dale in each unit. */
float smooth_noise(vec3 place)
{
    const vec3 knot = floor(place), t = smoothstep(0.0, 1.0, place - knot);
    const uvec3 strides = uvec3(0x9e3779b9u, 0x632be5abu, 0x85157af5u);
    const uvec3 first = uvec3(ivec3(clamp(knot, -1e9, 1e9))) * strides;
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < 8; i++)
    {
        const ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        const uvec3 parts = first + uvec3(corner) * strides;
        const vec3 weights = mix(1.0 - t, t, bvec3(corner));
        sum += weights.x * weights.y * weights.z
               * random_fraction(random_hash(parts.x + parts.y + parts.z));
    }
    return 2.0 * sum - 1.0;
}

/* What noise multiplies a body's density by, at a point of its own space: 1 on average. Wisps that
 * samples `spacing` apart could not follow are left out. Small wisps drift faster than large ones,
 * so that fog churns as it moves. */
float wisps_at(FogBody body, vec3 own, float spacing)
{
    const mat3 turn = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    mat3 axes = turn;
    float sum = 0.0, size = body.wisp, weight = 2.2;
    [[unroll]] for (int i = 0; i < OCTAVES; i++)
    {
        const vec3 place = own * body.wisps - body.drift * (1.0 + 0.15 * float(i));
        sum += weight * smoothstep(1.0, 2.5, size / spacing) * smooth_noise(axes * place + 17.3);
        axes = 2.3 * turn * axes;
        size /= 2.3;
        weight *= 0.6;
    }
    return 1.0 + body.noise * sum * inversesqrt(0.35 + sum * sum);
}
