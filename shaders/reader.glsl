/* Reads a struct's members in order, 64 bits at a time. Lavapipe 22.3 runs a loop over its lanes
 * for each number that it loads, however wide, so this halves the cost of a struct. It is free only
 * for one whose address comes straight from the arguments, outside all branches and loops.
 *
 * The compiler works out a Reader's place, and drops the loads of members that go unused. */
#ifndef READER_GLSL
#define READER_GLSL

BUFFER_ALIGNED(LongPairs, u64vec2, 16);

struct Reader {
    LongPairs from;
    uint next; /* in words */
    uvec4 held;
};

uvec4 words_of(u64vec2 longs)
{
    return uvec4(unpackUint2x32(longs.x), unpackUint2x32(longs.y));
}

u64vec2 longs_of(uvec4 words)
{
    return u64vec2(packUint2x32(words.xy), packUint2x32(words.zw));
}

/* At an item of an array. Its address and `bytes` are multiples of 16. */
Reader reader_at(uint64_t array, uint index, uint bytes)
{
    return Reader(LongPairs(array + uint64_t(index) * bytes), 0u, uvec4(0u));
}

uint read_uint(inout Reader r)
{
    r.held = r.next % 4u == 0u ? words_of(r.from.at[r.next / 4u]) : r.held.yzwx;
    r.next++;
    return r.held.x;
}

float read_float(inout Reader r)
{
    return uintBitsToFloat(read_uint(r));
}

vec3 read_vec3(inout Reader r)
{
    return vec3(read_float(r), read_float(r), read_float(r));
}

uint64_t read_address(inout Reader r)
{
    return packUint2x32(uvec2(read_uint(r), read_uint(r)));
}

#endif
