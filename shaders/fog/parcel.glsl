/* What a cell holds until the grid is integrated, and what the two passes that use it share. */
#include "cell.glsl"

layout(local_size_x = FOG_GROUP) in;
ARGUMENTS(FroxelArguments, args);

/* The fog in one cell. All its members can be summed. */
struct Parcel {
    vec4 light;  /* what white fog would scatter, times w: the optical depth, times the albedo */
    float plain; /* the optical depth of bodies that have no noise */
    vec2 noisy;  /* and of those that have, without it and with it */
};

const Parcel NO_PARCEL = Parcel(vec4(0.0), 0.0, vec2(0.0));

Parcel parcel_sum(Parcel a, Parcel b)
{
    return Parcel(a.light + b.light, a.plain + b.plain, a.noisy + b.noisy);
}

float thickening(vec2 noisy)
{
    return noisy.x > 1e-30 ? noisy.y / noisy.x : 1.0;
}

/* Depth is a float with 6 bits of exponent, from 2^-40, and 6 of fraction. */
const uint LEAST_DEPTH = (127u - 40u) << 23;

/* After the light come 12 bits of depth without noise, 6 of the share of that which has noise, 8 of
 * thickening and 6 of the root of the albedo. */
uint64_t parcel_pack(Parcel parcel)
{
    const float depth = clamp(parcel.plain + parcel.noisy.x, uintBitsToFloat(LEAST_DEPTH), OPAQUE);
    const float albedo = parcel.light.w / max(parcel.plain + parcel.noisy.y, 1e-30);
    return packUint2x32(uvec2(rgb9e5_pack(parcel.light.rgb / max(parcel.light.w, 1e-30)),
                              (floatBitsToUint(depth) - LEAST_DEPTH + 0x10000u) >> 17
                                  | quantise(parcel.noisy.x / depth, 63.0) << 12
                                  | quantise(0.5 * thickening(parcel.noisy), 254.0) << 18
                                  | max(quantise(sqrt(albedo), 63.0), 1u) << 26));
}

Parcel parcel_at(int index)
{
    const uvec2 words = unpackUint2x32(args.from.at[index]);
    const float depth = uintBitsToFloat((bits_of(words.y, 0u, 12u) << 17) + LEAST_DEPTH);
    const vec3 codes = vec3(ivec3(words.yyy >> uvec3(12u, 18u, 26u) & uvec3(63u, 255u, 63u)))
                       / vec3(63.0, 127.0, 63.0);
    const vec2 noisy = depth * codes.x * vec2(1.0, codes.y);
    const float plain = depth * max(1.0 - codes.x, 0.0);
    return Parcel((plain + noisy.y) * codes.z * codes.z * vec4(rgb9e5_unpack(words.x), 1.0), plain,
                  noisy);
}
