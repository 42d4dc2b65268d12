#include "image/block.h"

enum { POWER_STEPS = 3, REFINEMENTS = 2 };

#define FOR_EACH_MEMBER(texel, block, members) \
    for (uint32_t left = (members);            \
         left && ((texel) = (block)->texels[__builtin_ctz(left)], true); left &= left - 1)

BlockLine block_line(const Block *block, uint32_t members)
{
    vec3 texel, sum = {0}, x = {0}, y = {0}, z = {0};
    FOR_EACH_MEMBER (texel, block, members)
        sum = add3(sum, texel);
    const vec3 middle = scale3(sum, 1 / maxf((float)__builtin_popcount(members), 1));
    FOR_EACH_MEMBER (texel, block, members) {
        const vec3 apart = sub3(texel, middle);
        x = add3(x, scale3(apart, apart.x));
        y = add3(y, scale3(apart, apart.y));
        z = add3(z, scale3(apart, apart.z));
    }

    const float spread = x.x + y.y + z.z;
    if (spread < 1e-9f)
        return (BlockLine){middle, {1, 0, 0}, 0, 0};
    vec3 axis = x.x >= y.y && x.x >= z.z ? x : y.y >= z.z ? y : z;
    for (int i = 0; i < POWER_STEPS; i++) {
        axis = normalize(axis);
        axis = vec3(dot(x, axis), dot(y, axis), dot(z, axis));
    }
    return (BlockLine){middle, normalize(axis), length(axis), spread - length(axis)};
}

/* Gives each texel its nearest step, and then moves the ends by least squares. */
static void refine(vec3 ends[2], const Block *block, uint32_t members, float last)
{
    const vec3 span = sub3(ends[1], ends[0]);
    vec3 texel, sum = {0}, weighed = {0};
    float count = 0, shares = 0, squares = 0;
    FOR_EACH_MEMBER (texel, block, members) {
        const float along = dot(sub3(texel, ends[0]), span) / maxf(dot(span, span), 1e-12f);
        const float share = (float)quantise(along, last) / last;
        count++;
        shares += share;
        squares += share * share;
        sum = add3(sum, texel);
        weighed = add3(weighed, scale3(texel, share));
    }
    const float spread = count * squares - shares * shares;
    if (spread < 1e-3f)
        return;
    const vec3 slope = scale3(sub3(scale3(weighed, count), scale3(sum, shares)), 1 / spread);
    ends[0] = scale3(sub3(sum, scale3(slope, shares)), 1 / count);
    ends[1] = add3(ends[0], slope);
}

void block_ends(vec3 ends[2], const Block *block, uint32_t members, int levels)
{
    const BlockLine line = block_line(block, members);
    float least = 0, most = 0;
    vec3 texel;
    FOR_EACH_MEMBER (texel, block, members) {
        least = minf(least, dot(sub3(texel, line.middle), line.axis));
        most = maxf(most, dot(sub3(texel, line.middle), line.axis));
    }
    ends[0] = add3(line.middle, scale3(line.axis, least));
    ends[1] = add3(line.middle, scale3(line.axis, most));
    for (int i = 0; i < REFINEMENTS; i++)
        refine(ends, block, members, (float)levels - 1);
}
