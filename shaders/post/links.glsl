/* A link is all that a walk back through the pictures needs of a pixel but its colour, in one
 * 64-bit load. The first word is the motion. The second holds, from the lowest bit, 8 of alpha,
 * 6 of trust, 12 of depth and 6 of approach, the last two in the same logarithmic steps. */

const float LINK_STEPS_PER_STOP = 64;
const int LINK_SKY = 4095;

uvec2 link_pack(uint motion, uint alpha, float trust, bool is_sky, float stops, float approach)
{
    const int depth = int(clamp(stops * LINK_STEPS_PER_STOP + 2048, 0, LINK_SKY - 64));
    const int steps = int(clamp(round(approach * LINK_STEPS_PER_STOP), -32, 31));
    return uvec2(motion, alpha | quantise(trust, 63) << 8 | (is_sky ? LINK_SKY : depth) << 14
                             | steps << 26);
}

uvec2 link_load(Longs links, uint cell)
{
    return unpackUint2x32(links.at[cell]);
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
    return int(bits_of(link.y, 8, 6)) * (1.0 / 63);
}

int link_depth(uvec2 link)
{
    return int(bits_of(link.y, 14, 12));
}

int link_depth_before(uvec2 link)
{
    return link_depth(link) + (int(link.y) >> 26);
}
