/* The first include of every shader. Shaders bind nothing: they reach memory through device
 * addresses, which come in at most 128 bytes of push constants. */
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

/* On arm64, lavapipe 22.3 with LLVM 15 aborts as it compiles the built-in. This one is as exact. */
#ifdef ARM64
vec2 unpack_halves(uint word)
{
    const uvec2 halves = uvec2(word, word >> 16), size = halves & 0x7fffu;
    const uvec2 bias = mix(uvec2(112u << 23), uvec2(224u << 23), greaterThan(size, uvec2(0x7bffu)));
    const uvec2 subnormal = floatBitsToUint(vec2(size) * exp2(-24.0));
    return uintBitsToFloat(mix((size << 13) + bias, subnormal, lessThan(size, uvec2(0x400u)))
                           | (halves & 0x8000u) << 16);
}
#define unpackHalf2x16 unpack_halves
#endif

#include "gpu/groups.h"

/* Declares a kind of device address that points to an array: BUFFER(Words, uint), then
 * `words.at[i]`. BUFFER8 is for items that hold 64-bit members. */
#define BUFFER_ALIGNED(Name, Item, bytes)                                        \
    layout(buffer_reference, scalar, buffer_reference_align = bytes) buffer Name \
    {                                                                            \
        Item at[];                                                               \
    }
#define BUFFER(Name, Item) BUFFER_ALIGNED(Name, Item, 4)
#define BUFFER8(Name, Item) BUFFER_ALIGNED(Name, Item, 8)

/* Declares the push constants as one struct. */
#define ARGUMENTS(Type, name)                       \
    layout(push_constant, scalar) uniform Arguments \
    {                                               \
        Type name;                                  \
    }

/* GLSL allows no `const` on a variable that holds such an address. */
BUFFER(Words, uint);
BUFFER(Floats, float);
BUFFER8(Longs, uint64_t);

/* The invocation's number in a dispatch of one-dimensional workgroups. */
#define THREAD_INDEX (group_index() * gl_WorkGroupSize.x + gl_LocalInvocationIndex)

/* `layout(LANES) in;` makes a workgroup as wide as the device runs in step: a power of two from 8
 * to 64. It suits work that has a costly set-up, which every such step would repeat. */
#define LANES local_size_x_id = 0

/* Bits that the host fixes with SHADER_WITH(). The driver drops the code under `if (HAS(bit))`
 * where the bit is clear, so a feature costs nothing unless it is used. */
layout(constant_id = 2) const uint FEATURES = 0u;
#define HAS(feature) ((FEATURES & (feature)) != 0u)
