#include "diff/diff.h"

uint32_t heat_colour(float grey, float difference, float allowance)
{
    const float dim = 0.15f + 0.35f * clampf(grey, 0, 1);
    vec3 colour = vec3(dim, dim, dim);
    if (difference > allowance) {
        colour = vec3(1, 1 - minf((difference / allowance - 1) / 3, 1), 0);
    } else if (difference > 0) {
        const float share = difference / allowance;
        colour = vec3(mixf(dim, 0.1f, share), mixf(dim, 0.4f, share), mixf(dim, 1, share));
    }
    return material_pack(colour, 1, 0, 0, 0).colour;
}

bool heat_is_hot(uint32_t colour)
{
    return bits_of(colour, 0, 8) == 255;
}
