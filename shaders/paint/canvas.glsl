/* The canvas holds a 64-bit claim for each pixel, and the least claim wins. From the top: 24 bits
 * of rank, 20 of instance and 20 of stroke. Strokes that lie on the splats rank in the order that
 * they were painted in, mostly the large ones first, so that they never cut through one another or
 * swap places as the eye moves. Those that stand clear of the splats come before them all, and rank
 * by depth. */

const uint64_t NO_CLAIM = 0xfffffffffffffffful;
const uint RANK_LYING = 0x800000u;

/* Sizes of stroke span this many octaves, up to the greatest depth. */
const float OCTAVES = 42.0;

/* From 0 for the finest to 1. `spacing` is in the world. */
float grade_of(View view, float spacing)
{
    return clamp(1.0 + log2(spacing * view.depth_scale + 1e-30) / OCTAVES, 0.0, 1.0);
}

/* A word of the hull is a mark's depth, above a byte: the grade of the strokes on what is there. */
uint hull_word(uint high, float grade)
{
    return high & ~0xffu | quantise(grade, 255.0);
}

/* `order` is from 0 on top to 1 beneath. */
uint rank_lying(float order)
{
    return RANK_LYING | uint(order * float(RANK_LYING - 2u));
}

uint rank_standing(View view, float depth)
{
    return mark_high(depth * view.depth_scale, 0u) >> 9;
}

/* The depth of a standing claim, as the high word of a mark; beyond all for any other. `top` is the
 * claim's high word. */
uint high_of_claim(uint top)
{
    return top >> 8 < RANK_LYING ? top << 1 & ~0x1ffu | 0x100u : NO_MARK;
}

uint64_t claim_of(uint rank, uint instance, uint stroke)
{
    return packUint2x32(uvec2(instance << STROKE_BITS | stroke, rank << 8 | instance >> 12));
}

bool claim_lies(uint64_t claim)
{
    return uint(claim >> 40) >= RANK_LYING;
}

uint claim_instance(uint64_t claim)
{
    return uint(claim >> STROKE_BITS) & 0xfffffu;
}

uint claim_stroke(uint64_t claim)
{
    return bits_of(uint(claim), 0u, STROKE_BITS);
}
