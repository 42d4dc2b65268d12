/* The colour plane, which is three floats a pixel if DATA_PASS is defined, and else rgb9e5. */

vec3 colour_load(Longs colours, uint cell)
{
#ifdef DATA_PASS
    Floats floats = Floats(colours);
    return vec3(floats.at[3 * cell], floats.at[3 * cell + 1], floats.at[3 * cell + 2]);
#else
    return rgb9e5_unpack(Words(colours).at[cell]);
#endif
}

/* Two colours, from an even cell. */
mat2x3 colours_load(Longs colours, uint cell)
{
#ifdef DATA_PASS
    const uint i = cell / 2 * 3;
    return mat2x3(floats_load(colours, i), floats_load(colours, i + 1),
                  floats_load(colours, i + 2));
#else
    const uvec2 words = unpackUint2x32(colours.at[cell / 2]);
    return mat2x3(rgb9e5_unpack(words.x), rgb9e5_unpack(words.y));
#endif
}

void colours_store(Longs colours, uint cell, vec3 left, vec3 right)
{
#ifdef DATA_PASS
    const uint i = cell / 2 * 3;
    floats_store(colours, i, left.xy);
    floats_store(colours, i + 1, vec2(left.z, right.x));
    floats_store(colours, i + 2, right.yz);
#else
    colours.at[cell / 2] = packUint2x32(uvec2(rgb9e5_pack(left), rgb9e5_pack(right)));
#endif
}
