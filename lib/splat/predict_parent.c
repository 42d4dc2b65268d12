/* A coarse splat is the mean of the finer ones that share its cell and face alike, and they keep
 * their order. So the filter is run again on the children, as they were decoded. Only the first of
 * each group is named, and nearly always it is the next that no group has claimed. */
#include "base/simd.h"
#include "splat/predict.h"

enum {
    BROOD = CLUSTER_CHILDREN * CLUSTER_SPLATS,
    WINDOW = 16, /* a group lies within so many splats */
    SHORT_SKIPS = 8,
    CLAIMED = -1,
    ALIKE = UNIT / 20 * 11 * UNIT,
};

/* In choosing a seed, all that costs bits is counted as a length. */
enum { SKIP_PRICE = CELL / 5, BIT_PRICE = CELL / 40, TURN_PER_LENGTH = 40 };

typedef struct Child {
    Ints place, normal, colour;
    int32_t radius;
    bool is_two_sided;
} Child;

/* The splats of all the children. */
typedef struct Brood {
    Child splats[BROOD];
    int32_t cells[BROOD + WINDOW]; /* a number for each one's cell, or CLAIMED */
    int32_t count, unclaimed;
} Brood;

typedef struct Group {
    int32_t members[WINDOW], count;
    Ints place, normal, colour; /* their means */
    bool has_skipped;
} Group;

/* `parity` keeps a child's cells apart from the next one's, since each was filtered alone. */
static void add_child(Brood *brood, const Gauge *g, int32_t parity)
{
    Codes codes[CLUSTER_SPLATS];
    Child *splats = brood->splats + brood->count;
    int32_t *cells = brood->cells + brood->count;
    for (uint32_t i = 0; i < g->count; i++) {
        codes_load(&codes[i], g, i);
        splats[i].place = gauge_place(g, codes[i].place);
        splats[i].colour = gauge_colour(g, codes[i].material);
        splats[i].radius = gauge_radius(g, codes[i].radius);
        splats[i].is_two_sided = i >= g->one_sided;
        cells[i] = ints_sum((splats[i].place >> CELL_BITS & 1023) << (Ints){1, 11, 21}) + parity;
    }
    for (uint32_t i = 0; i < g->count; i++)
        splats[i].normal = gauge_normal(g, codes[i].normal);
    brood->count += (int32_t)g->count;
}

static void load_brood(Brood *brood, const Model *model, const Cluster *parent,
                       const Lattice *lattice)
{
    brood->count = 0;
    for (uint32_t k = 0; k < cluster_child_count(*parent); k++) {
        const Cluster *child = &model->clusters[parent->first_child + k];
        Gauge gauge;
        gauge_cluster(&gauge, child, parent, model, lattice);
        add_child(brood, &gauge, k & 1);
    }
    brood->unclaimed = brood->count;
    for (int32_t i = 0; i < WINDOW; i++)
        brood->cells[brood->count + i] = CLAIMED;
}

/* The first comes after the last. */
static int32_t next_unclaimed(const Brood *brood, int32_t at)
{
    do
        at = at + 1 < brood->count ? at + 1 : 0;
    while (brood->cells[at] == CLAIMED);
    return at;
}

/* The square of a radius stands in for the area that the filter weighed it by. */
static void gather(Group *group, const Brood *brood, int32_t seed)
{
    uint32_t mates = 0;
    for (int32_t i = 0; i < WINDOW; i++)
        mates |= (uint32_t)(brood->cells[seed + i] == brood->cells[seed]) << i;

    const Child *first = &brood->splats[seed];
    Ints place = {0}, normal = {0}, colour = {0}, total = {0};
    for (group->count = 0; mates; mates &= mates - 1) {
        const int32_t number = seed + __builtin_ctz(mates);
        const Child *child = &brood->splats[number];
        const int32_t cosine = ints_dot(child->normal, first->normal);
        if ((child->is_two_sided && first->is_two_sided ? abs(cosine) : cosine) < ALIKE)
            continue;
        const int32_t radius = LESSER(child->radius, 2 * CELL), weight = 1 + radius * radius / CELL;
        place += (child->place - first->place) * weight;
        normal += child->normal * (cosine < 0 ? -weight : weight);
        colour += child->colour * weight;
        total += ints_all(weight);
        group->members[group->count++] = number;
    }
    group->place = first->place + ints_divide(place, total);
    group->normal = ints_divide(normal, total);
    group->colour = ints_divide(colour + (total >> 1), total);
}

/* One splat always stays, so that there is a seed whatever the stream says. */
static void claim(Brood *brood, const Group *group)
{
    for (int32_t i = 0; i < group->count && brood->unclaimed > 1; i++, brood->unclaimed--)
        brood->cells[group->members[i]] = CLAIMED;
}

/* A short skip passes over that many unclaimed splats; a long one, over splats of any kind. */
static int32_t seed_after(const Brood *brood, int32_t seed, int32_t skip)
{
    if (skip >= SHORT_SKIPS)
        return next_unclaimed(brood, (seed + skip - SHORT_SKIPS + brood->count) % brood->count);
    for (; skip >= 0; skip--)
        seed = next_unclaimed(brood, seed);
    return seed;
}

/* The skip to the seed whose group is most like the splat. */
static int32_t choose_skip(const Brood *brood, int32_t last, const Gauge *g, const Codes *codes)
{
    const Ints place = gauge_place(g, codes->place), normal = gauge_normal(g, codes->normal);
    int32_t best = 0, least = INT32_MAX;
    for (int32_t passed = 0, seed = last; passed < brood->unclaimed; passed++) {
        seed = next_unclaimed(brood, seed);
        const int32_t skip = passed < SHORT_SKIPS
                                 ? passed
                                 : SHORT_SKIPS + seed - last - 1 + (seed > last ? 0 : brood->count);
        const int32_t price = skip ? SKIP_PRICE + BIT_PRICE * bit_length(skip, 12) : 0;
        if (least < price + SKIP_PRICE)
            break;
        if (skip > 0 && ints_apart(brood->splats[seed].place, place) > 2 * CELL)
            continue;
        Group group;
        gather(&group, brood, seed);
        const int32_t cost = price + ints_apart(group.place, place)
                             + ints_apart(group.normal, normal) / TURN_PER_LENGTH;
        best = cost < least ? skip : best;
        least = LESSER(cost, least);
    }
    return best;
}

/* Each skip's context is the last one's size. */
static void code_groups(Group *groups, Coder *coder, Brood *brood, const Gauge *g,
                        const Codes *codes)
{
    for (int32_t i = 0, seed = -1, skip = 0; i < (int32_t)g->count; i++) {
        skip = code_number(
            coder, CONTEXT_SKIP + 4 * (i >= (int32_t)g->one_sided) + bit_length(skip, 6) / 2,
            coder->notes ? choose_skip(brood, seed, g, &codes[i]) : 0);
        seed = seed_after(brood, seed, skip);
        gather(&groups[i], brood, seed);
        claim(brood, &groups[i]);
        groups[i].has_skipped = skip > 0;
    }
}

/* In SHADES: of a disc that covers the group's, once it has slid to where its codes put it. */
static int32_t radius_about(const Group *group, const Brood *brood, const Gauge *g, Ints codes)
{
    int32_t reach = 0;
    for (int32_t i = 0; i < group->count; i++) {
        const Child *child = &brood->splats[group->members[i]];
        reach = GREATER(reach, ints_length(child->place - group->place) + child->radius);
    }
    const Ints error = ints_hold(gauge_place(g, codes) - group->place, CELL);
    const int32_t height = ints_dot(error, group->normal) >> UNIT_BITS;
    const int32_t slip = (int32_t)sqrt(GREATER(ints_dot(error, error) - height * height, 0));
    /* The children's discs have grown by their own slips, which the filter never saw. */
    const int32_t shades = gauge_radius_code(g, GREATER(reach + slip - CELL / 16, 1));
    return LESSER(GREATER(shades, 0), (int32_t)g->decoder.radius.mask * SHADES + SHADES / 2);
}

static int32_t size_of(const Group *group)
{
    return LESSER(group->count, 3) - 1;
}

/* A field at a time, and all its predictions before its symbols, so that a processor overlaps them.
 */
static void code_shapes(Coder *coder, Codes *codes, const Group *groups, const Brood *brood,
                        const Gauge *g)
{
    Aim aims[CLUSTER_SPLATS];
    int32_t misses[CLUSTER_SPLATS], shades[CLUSTER_SPLATS];
    const uint32_t count = g->count;
    for (uint32_t i = 0; i < count; i++)
        aims[i] = aim_place(g, groups[i].place,
                            LEAF_PLACES + 3 * groups[i].has_skipped + size_of(&groups[i]));
    for (uint32_t i = 0; i < count; i++)
        misses[i] = code_aimed(coder, &codes[i].place, 3, aims[i]);

    for (uint32_t i = 0; i < count; i++)
        aims[i] = aim_normal(g, groups[i].normal,
                             LEAF_NORMALS + 3 * LESSER(misses[i], 2) + size_of(&groups[i]));
    for (uint32_t i = 0; i < count; i++)
        misses[i] += code_aimed(coder, &codes[i].normal, 2, aims[i]);

    for (uint32_t i = 0; i < count; i++)
        shades[i] = radius_about(&groups[i], brood, g, codes[i].place);
    for (uint32_t i = 0; i < count; i++)
        code_radius(coder, &codes[i], g, shades[i] / SHADES,
                    LEAF_RADII + 8 * size_of(&groups[i]) + 4 * (misses[i] > 1)
                        + shades[i] % SHADES / 4);
}

/* Channels other than colour are predicted by the last splat's. */
static void code_materials(Coder *coder, Codes *codes, const Group *groups, const Gauge *g)
{
    int32_t predicted[CHANNELS] = {0};
    for (uint32_t i = 0; i < g->count; i++) {
        if (i == 0 || ints_bits(groups[i].colour - groups[i - 1].colour))
            gauge_colour_codes(predicted, g, groups[i].colour);
        code_material(coder, &codes[i], g, predicted, LEAF_MATERIALS + (groups[i].count > 1));
        for (uint32_t c = 3; c < g->material_count; c++)
            predicted[c] = codes[i].material[c];
    }
}

VECTORISED void predict_parent(Coder *coder, const Model *model, const Cluster *cluster,
                               const Lattice *lattice)
{
    Gauge gauge;
    Brood brood;
    Group groups[CLUSTER_SPLATS];
    Codes codes[CLUSTER_SPLATS] = {0};
    gauge_cluster(&gauge, cluster, cluster, model, lattice);
    load_brood(&brood, model, cluster, lattice);
    for (uint32_t i = 0; coder->notes && i < gauge.count; i++)
        codes_load(&codes[i], &gauge, i);
    code_groups(groups, coder, &brood, &gauge, codes);
    code_shapes(coder, codes, groups, &brood, &gauge);
    code_materials(coder, codes, groups, &gauge);
    for (uint32_t i = 0; !coder->notes && i < gauge.count; i++)
        codes_store(&gauge, i, &codes[i]);
}
