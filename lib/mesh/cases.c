#include "mesh/cases.h"

Case cases[256];

/* The edge between two neighbouring corners, as a bit. */
static uint32_t edge_between(uint32_t a, uint32_t b)
{
    const uint32_t axis = (uint32_t)__builtin_ctz(a ^ b);
    return 1u << (4 * axis + (a >> next_axis(axis, 1) & 1) + 2 * (a >> next_axis(axis, 2) & 1));
}

/* The surface cuts off each run of outside corners round a face. Gives the two edges of each cut,
 * and returns how many there are. */
static uint32_t cuts_of_face(uint32_t cuts[2], uint32_t signs, uint32_t face)
{
    const uint32_t axis = face / 2, base = (face & 1) << axis;
    const uint32_t u = 1u << next_axis(axis, 1), v = 1u << next_axis(axis, 2);
    const uint32_t ring[4] = {base, base | u, base | u | v, base | v};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t end = i + 1;
        while (signs >> ring[i] & 1 && !(signs >> ring[end % 4] & 1))
            end++;
        if (end > i + 1)
            cuts[count++] = edge_between(ring[i], ring[(i + 1) % 4])
                            | edge_between(ring[(end - 1) % 4], ring[end % 4]);
    }
    return count;
}

/* Adds a cut, as one sheet with those that it touches. Returns how many sheets there then are. */
static uint32_t add_cut(uint32_t *sheets, uint32_t count, uint32_t cut)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (sheets[i] & cut)
            cut |= sheets[i];
        else
            sheets[kept++] = sheets[i];
    }
    sheets[kept] = cut;
    return kept + 1;
}

static Case case_of(uint32_t signs)
{
    uint32_t cuts[NO_FACE][2] = {0}, sheets[CELL_EDGES], count = 0;
    for (uint32_t face = 0; face < NO_FACE; face++)
        for (uint32_t left = cuts_of_face(cuts[face], signs, face); left-- > 0;)
            count = add_cut(sheets, count, cuts[face][left]);

    Case c = {.sheet_count = (uint8_t)count, .pinched_face = NO_FACE};
    for (uint8_t sheet = 0; sheet < c.sheet_count; sheet++) {
        c.sheets[sheet] = (uint16_t)sheets[sheet];
        for (uint32_t edges = c.sheets[sheet]; edges; edges &= edges - 1, c.edge_count++)
            c.sheet_of[__builtin_ctz(edges)] = sheet;
        for (uint32_t face = 0; face < NO_FACE; face++)
            if (c.sheets[sheet] & cuts[face][0] && c.sheets[sheet] & cuts[face][1])
                c.pinched_face = (uint8_t)face;
    }
    return c;
}

__attribute__((constructor)) static void fill_cases(void)
{
    for (uint32_t signs = 0; signs < 256; signs++)
        cases[signs] = case_of(signs);
}
