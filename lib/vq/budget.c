#include "vq/budget.h"

#include "base/memory.h"

enum { WORD_BITS = 32, WIDEST = 15, RAMP_BITS = 9, NEEDS = FIELD_ENTRY + CHANNELS };

/* Root mean square errors that matter alike. Lengths are in spacings. An error across the surface
 * matters only because the discs must grow to cover it. */
static const float HEIGHT_UNIT = 0.05f, ACROSS_UNIT = 0.09f, RADIUS_UNIT = 0.09f, COLOUR_UNIT = 1;

/* The same for each direction of a normal, in radians. Where normals change slowly, their steps lie
 * far apart and show as bands, so the unit is a share of their range, within these bounds. */
static const float TURN_SHARE = 0.025f, FINEST_TURN = 0.002f, COARSEST_TURN = 0.018f;

/* A bit that removes less error than this is left unspent. */
static const float BIT_PRICE = 0.1f;

/* One field. Errors are squares, in their units. */
typedef struct Need {
    float error; /* with no bits */
    uint32_t bits, most;
    bool is_either; /* one bit leaves no error */
} Need;

static float square(float x)
{
    return x * x;
}

static Need need_of(float range, float unit)
{
    return (Need){square(range / unit) / 12, 0, WIDEST, false};
}

/* Codes reach both ends of a range, so one bit is seldom worth more than as a step to two. */
static float error_with(Need need, uint32_t bits)
{
#define SHARE(bits) (1.0f / ((1 << (bits)) - 1) / ((1 << (bits)) - 1))
    static const float shares[WIDEST + 1] = {
        1,        0.55f,    SHARE(2),  SHARE(3),  SHARE(4),  SHARE(5),  SHARE(6),  SHARE(7),
        SHARE(8), SHARE(9), SHARE(10), SHARE(11), SHARE(12), SHARE(13), SHARE(14), SHARE(15)};
    return need.is_either && bits > 0 ? 0 : need.error * shares[bits];
}

static float next_gain(Need need)
{
    return need.bits < need.most ? error_with(need, need.bits) - error_with(need, need.bits + 1)
                                 : 0;
}

/* The order in which fields take bits, and the error that is left after each number of them. */
typedef struct Spending {
    uint32_t count;
    uint8_t takers[WORD_BITS];
    float errors[WORD_BITS + 1];
} Spending;

static Spending plan_spending(const Need *initial, size_t count, float price)
{
    Need needs[NEEDS];
    float gains[NEEDS];
    Spending plan = {0};
    for (size_t i = 0; i < count; i++) {
        needs[i] = initial[i];
        gains[i] = next_gain(needs[i]);
    }
    for (; plan.count < WORD_BITS; plan.count++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = gains[i] > gains[best] ? i : best;
        if (gains[best] < price)
            break;
        plan.takers[plan.count] = (uint8_t)best;
        plan.errors[plan.count] = gains[best];
        needs[best].bits++;
        gains[best] = next_gain(needs[best]);
    }
    for (size_t i = 0; i < count; i++)
        plan.errors[plan.count] += error_with(needs[i], needs[i].bits);
    for (uint32_t bits = plan.count; bits-- > 0;)
        plan.errors[bits] += plan.errors[bits + 1];
    return plan;
}

static void spend(Need *needs, const Spending *plan, uint32_t bits)
{
    for (uint32_t i = 0; i < LESSER(bits, plan->count); i++)
        needs[plan->takers[i]].bits++;
}

/* How far a normal turns for each unit of the octahedron: 1 at its centre, 1.8 on average. */
static float turn_rate(const Extents *e)
{
    return 1 + 0.4f * minf(maxf(e->u.high - e->u.low, e->v.high - e->v.low), 2);
}

/* The length against which errors count: the spacing, unless the discs are much smaller, as on
 * wires, or larger, as where a scan is sparse. No box may take all the bits. */
static float length_scale(const Extents *e)
{
    const float scale = clampf(e->spacing, e->mean_radius / 4, e->mean_radius * 2);
    return maxf(scale, length(box_size(e->positions)) / 160);
}

static void geometry_needs(Need *needs, const Extents *e)
{
    const vec3 size = box_size(e->positions);
    const float sizes[3] = {size.x, size.y, size.z},
                facing[3] = {e->facing.x, e->facing.y, e->facing.z};
    const float scale = length_scale(e), disc = maxf(scale, e->mean_radius);
    for (uint32_t i = 0; i < 3; i++) {
        const float weight = mixf(1 / square(ACROSS_UNIT * disc), 1 / square(HEIGHT_UNIT * scale),
                                  minf(facing[i], 1));
        needs[FIELD_X + i] = need_of(sizes[i], 1 / sqrtf(weight));
    }

    const float u = (e->u.high - e->u.low) * turn_rate(e),
                v = (e->v.high - e->v.low) * turn_rate(e);
    const float turn =
        clampf(maxf(u, v) * TURN_SHARE * (1 - e->gloss / 2), FINEST_TURN, COARSEST_TURN);
    needs[FIELD_U] = need_of(u, turn);
    needs[FIELD_V] = need_of(v, turn);
    /* Radii round up, which doubles their error. */
    needs[FIELD_RADIUS] = need_of(4 * (e->largest_radius - e->mean_radius), RADIUS_UNIT * disc);
    needs[FIELD_RADIUS].most = 7;
    for (uint32_t field = 0; field < FIELD_ENTRY; field++)
        needs[field].is_either = e->is_either[field];
}

/* The bits that make a channel exact. Glow, which is no byte, never is. */
static uint32_t exact_bits(const Survey *survey, size_t c)
{
    return survey->channels[c] < CHANNELS - 1
               ? (uint32_t)ilogbf(survey->ranges[c].high - survey->ranges[c].low) + 1
               : WORD_BITS + 1;
}

/* Shares one word between the geometry and the materials. A ramp is a little off in each cluster,
 * which on a slow gradient shows as blocks; so where there is room, each channel is kept exactly.
 */
static Budget plan_narrow(Need *needs, const Survey *survey)
{
    const Spending plan = plan_spending(needs, FIELD_ENTRY, BIT_PRICE);
    Ramp best = {0};
    float least = INFINITY;
    for (uint32_t bits = 0; bits <= RAMP_BITS; bits++) {
        const Ramp ramp = palette_ramp(survey, bits);
        const uint32_t rest = LESSER(WORD_BITS - bits, plan.count);
        const float cost =
            plan.errors[rest] + ramp.error / square(COLOUR_UNIT) + BIT_PRICE * (float)(bits + rest);
        best = cost < least || bits == 0 ? ramp : best;
        least = minf(cost, least);
        if (ramp.error == 0)
            break;
    }

    Budget exact = {.by_channels = true};
    uint32_t bits = 0;
    for (size_t c = 0; c < (size_t)survey->channel_count; c++)
        bits += exact.channel_bits[c] = exact_bits(survey, c);
    if (best.error > 0 && bits <= WORD_BITS) {
        const uint32_t rest = LESSER(WORD_BITS - bits, plan.count);
        if (plan.errors[rest] + BIT_PRICE * (float)rest < least) {
            spend(needs, &plan, rest);
            return exact;
        }
    }
    spend(needs, &plan, WORD_BITS - best.entry_bits - best.fraction_bits);
    return (Budget){.ramp = best};
}

/* The worst of the errors in height, normal and colour, each as a multiple of the most that a
 * whole model may have: 0.1 spacings, 2.5 degrees and 42 dB. All are squared. */
static float strain(const Need *needs, Ramp ramp, const Extents *e)
{
    const vec3 size = box_size(e->positions);
    const float ranges[] = {size.x, size.y, size.z, (e->u.high - e->u.low) * turn_rate(e),
                            (e->v.high - e->v.low) * turn_rate(e)};
    float errors[COUNT_OF(ranges)];
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        Need need = needs[i];
        need.error = need_of(ranges[i], 1).error;
        errors[i] = error_with(need, need.bits);
    }
    const float height = dot(vec3(errors[FIELD_X], errors[FIELD_Y], errors[FIELD_Z]), e->facing);
    return maxf(maxf(height / square(0.1f * length_scale(e)),
                     (errors[FIELD_U] + errors[FIELD_V]) / square(0.048f)),
                ramp.error / 4.1f);
}

static void plan_wide(Budget *budget, Need *needs, const Survey *survey)
{
    const float price = BIT_PRICE / 16;
    const Spending first = plan_spending(needs, FIELD_V, price);
    spend(needs, &first, WORD_BITS);

    budget->by_channels = !survey->is_exact;
    budget->ramp = survey->is_exact ? palette_ramp(survey, RAMP_BITS) : (Ramp){0};
    const size_t channels = survey->is_exact ? 0 : (size_t)survey->channel_count;
    for (size_t c = 0; c < channels; c++) {
        const float range = survey->ranges[c].high - survey->ranges[c].low;
        Need *need = &needs[FIELD_ENTRY + c];
        *need = need_of(range * survey->weights[c], COLOUR_UNIT);
        need->most = LESSER(exact_bits(survey, c), WIDEST);
    }
    const Spending second = plan_spending(needs + FIELD_V, FIELD_ENTRY - FIELD_V + channels, price);
    spend(needs + FIELD_V, &second, WORD_BITS - budget->ramp.entry_bits);
    for (size_t c = 0; c < channels; c++)
        budget->channel_bits[c] = needs[FIELD_ENTRY + c].bits;
}

/* A second word nearly doubles a cluster. Scans are allowed that size, but a sculpt can afford it
 * for only a few clusters, and there the good ones make up for those that are merely fair. */
Budget budget_plan(const Extents *extents, const Survey *survey, bool is_favoured)
{
    Need needs[NEEDS];
    geometry_needs(needs, extents);
    Budget budget = plan_narrow(needs, survey);
    budget.is_wide = strain(needs, budget.ramp, extents) > (extents->is_imported   ? 0.6f
                                                            : extents->spacing > 1 ? 12
                                                                                   : 4);
    budget.is_wide |= is_favoured;
    if (budget.is_wide) {
        geometry_needs(needs, extents);
        plan_wide(&budget, needs, survey);
    }
    for (uint32_t field = 0; field < FIELD_ENTRY; field++)
        budget.widths[field] = needs[field].bits;
    return budget;
}
