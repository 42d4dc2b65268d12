#include "soup/shade.h"

ShadeTables shade_tables;

void shade_prepare(void)
{
    if (shade_tables.of_root[SHADE_ROOTS])
        return;
    for (int byte = 0; byte < 256; byte++) {
        shade_tables.plain[byte] = (float)byte / 255;
        shade_tables.linear[byte] = srgb_to_linear(shade_tables.plain[byte]);
    }
    for (int step = 0; step <= SHADE_ROOTS; step++) {
        const float root = (float)step / SHADE_ROOTS;
        shade_tables.of_root[step] = (uint8_t)quantise(linear_to_srgb(root * root), 255);
    }
}
