/* A link is all that a walk back through the pictures needs of a pixel but its colour, in one
 * 64-bit load. The first word is the motion; the second holds, from the lowest bit, 8 of alpha,
 * 7 of trust, 1 of doubt, and 16 for the range of depths around the pixel. */

uvec2 link_load(Longs links, uint cell)
{
    return unpackUint2x32(links.at[cell]);
}

uint link_word(uint alpha, float trust, bool doubt, uint range)
{
    return alpha | quantise(trust, 127) << 8 | uint(doubt) << 15 | range << 16;
}

vec2 link_motion(uvec2 link)
{
    return unpackHalf2x16(link.x);
}

float link_alpha(uvec2 link)
{
    return share_unpack(bits_of(link.y, 0, 8));
}

/* What the step to the picture before multiplies a weight by. */
float link_trust(uvec2 link)
{
    return int(bits_of(link.y, 8, 7)) * (1.0 / 127);
}

/* Whether something nearer lay at or beside the place that the step leads to. */
bool link_doubts(uvec2 link)
{
    return (link.y & 0x8000) != 0;
}

uint link_range(uvec2 link)
{
    return link.y >> 16;
}
