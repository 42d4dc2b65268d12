/* Neighbouring pixels of one surface pool their sky rays. They draw from one sequence, so nine
 * rays are much better than one, and the sky's shadows are too soft to lose anything by it. */
#include "tile.glsl"

const float POOL_COSINE = 0.9; /* between two normals */
const float POOL_PIXELS = 2.5; /* between two depths, on a surface that faces the eye */

/* The tile, with a border that is never used: 16 bits of depth, 15 of normal, and whether the ray
 * got away. */
const uint POOL_SIDE = TILE_SIDE + 2u;
shared uint pool[POOL_SIDE * POOL_SIDE];

/* The share of the sky that a pixel sees. All of the workgroup must call it, once. */
float pooled(View view, bool marked, float depth, vec3 normal, vec3 to_eye, float clear)
{
    const uint lane = gl_LocalInvocationIndex;
    const uint middle = (lane / TILE_SIDE + 1u) * POOL_SIDE + lane % TILE_SIDE + 1u;
    const float level = 2048.0 * log2(depth * view.depth_scale); /* as marks have it */
    const uvec3 coarse = uvec3(ivec3(normal * 15.0 + 15.5));
    pool[middle] = marked ? uint(int(clamp(-level, 1.0, 65535.0))) << 16 | coarse.x << 11
                                | coarse.y << 6 | coarse.z << 1 | uint(clear > 0.5)
                          : 0u;
    barrier();

    const float slack =
        1.0 + 2048.0 * 1.44 * POOL_PIXELS / (view.focal * max(dot(normal, to_eye), 0.1));
    const ivec2 own = ivec2(lane % TILE_SIDE, lane / TILE_SIDE);
    vec2 sum = vec2(clear, 1.0);
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        const ivec2 step = ivec2(i % 3 - 1, i / 3 - 1);
        if (i == 4)
            continue;
        const uint word = pool[middle + uint(step.y * int(POOL_SIDE) + step.x)];
        const vec3 other = vec3(ivec3(uvec3(word >> 11, word >> 6, word >> 1) & 31u) - 15);
        const bool alike = all(lessThan(uvec2(own + step), uvec2(TILE_SIDE)))
                           && abs(float(int(word >> 16)) + level) < slack
                           && dot(other, normal) > 15.0 * POOL_COSINE;
        sum += alike ? vec2(int(word & 1u), 1.0) : vec2(0.0);
    }
    return mix(clear, sum.x / sum.y, args.pooling);
}
