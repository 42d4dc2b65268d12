/* A sculpt's splat is the foot of its voxel's centre on the surface. So the voxel comes first, then
 * the normal, from how the surface bends at a neighbour; the two leave little of the place to say.
 * A scan fits that less well, and only costs more. */
#include "base/simd.h"
#include "splat/predict.h"

enum {
    RECENT = 32,     /* splats that may be the neighbour */
    NEAR = 4 * CELL, /* a neighbour is taken to be no farther */
    SAME_FACE = UNIT / 16 * 15 * UNIT,
    CREASE = UNIT / 16 * 13, /* a normal that is predicted worse belongs to a new face */
};

/* A splat that has been coded. */
typedef struct Known {
    Codes codes;
    Ints place, normal;
    Ints bend[3]; /* how the normal changes over a CELL along each axis */
    int32_t normal_miss, place_miss;
} Known;

/* One cluster. */
typedef struct Walk {
    Gauge gauge;
    int32_t places[3][RECENT], normals[3][RECENT], numbers[RECENT]; /* places are in 16ths */
    Known known[2 * RECENT]; /* a ring, by number; splats count from 1, after one of zeros */
    int32_t seen;            /* a bit for each voxel that has been passed, in this block of eight */

    /* What the stages find out about the current splat. */
    int32_t number, ahead, kind;
    Known *own;
    const Known *other; /* its neighbour */
    Ints voxel, expected, foot;
    Aim aim;
    bool is_smooth; /* it continues the neighbour's surface */
} Walk;

static Ints centre_of(Ints voxel)
{
    return voxel * CELL + ints_all(CELL / 2);
}

/* The voxel whose centre the splat is most nearly the foot of. */
static Ints choose_voxel(const Gauge *g, const Codes *codes)
{
    const Ints place = gauge_place(g, codes->place), normal = gauge_normal(g, codes->normal);
    Ints best = {0};
    for (int32_t side = -1, least = INT32_MAX; side <= 1; side++) {
        const Ints voxel = (place + (normal * side * (CELL / 5) >> UNIT_BITS)) >> CELL_BITS;
        const Ints offset = centre_of(voxel) - place;
        const int32_t height = ints_dot(offset, normal) >> UNIT_BITS;
        const int32_t cost = 4 * ints_dot(offset, offset) - 3 * height * height;
        best = cost < least ? voxel : best;
        least = LESSER(cost, least);
    }
    return best;
}

/* A bit for each other voxel of the block that is yet to be passed, and that the last splat's plane
 * crosses. The Hilbert curve goes to one of those next, or if there is none, out of the block. */
static int32_t voxels_ahead(const Walk *walk, const Known *last)
{
    const Ints offset = ints_hold(centre_of(walk->voxel) - last->place, NEAR);
    const Ints rise = ints_flip(last->normal, -(walk->voxel & 1));
    const int32_t corner = ints_bits(walk->voxel & 1);
    const int32_t height = ints_dot(offset, last->normal) >> CELL_BITS;
    int32_t ahead = 0;
    UNROLL
    for (int32_t k = 1; k < 8; k++) {
        const int32_t there =
            height + (k & 1) * rise[0] + (k >> 1 & 1) * rise[1] + (k >> 2) * rise[2];
        ahead |= ((abs(there) < UNIT / 2) & ~(walk->seen >> (corner ^ k))) << (k - 1);
    }
    return ahead;
}

/* Of the recent splats, the nearest that does not face as `shunned` does, which may be zero. */
static const Known *nearest(const Walk *walk, Ints place, Ints shunned)
{
    int32_t best = INT32_MAX;
    for (int i = 0; i < RECENT; i++) {
        int32_t gap = 0, likeness = 0;
        UNROLL
        for (int a = 0; a < 3; a++) {
            const int32_t offset = LESSER(abs(walk->places[a][i] - (place[a] >> 4)), 255);
            gap += offset * offset;
            likeness += shunned[a] * walk->normals[a][i];
        }
        gap += likeness > SAME_FACE ? 1 << 20 : 0;
        best = LESSER(best, gap << 9 | (511 - walk->numbers[i]));
    }
    return &walk->known[(511 - (best & 511)) % (2 * RECENT)];
}

/* The normal that the neighbour's surface has under a point. */
static Ints normal_under(const Known *other, Ints point)
{
    const Ints offset = ints_hold(point - other->place, NEAR);
    const int32_t height = ints_dot(offset, other->normal) >> UNIT_BITS;
    const Ints across = offset - (other->normal * height >> UNIT_BITS);
    return ints_hold(other->normal + ints_mix(other->bend, across, CELL_BITS), UNIT);
}

/* At a crease, the nearest splat may be of the wrong face. */
static bool choose_turn(const Walk *walk, Ints centre)
{
    const Ints normal = gauge_normal(&walk->gauge, walk->own->codes.normal);
    const int32_t miss = ints_apart(normal, normal_under(walk->other, centre));
    if (miss <= UNIT / 4)
        return false;
    const Known *second = nearest(walk, centre, walk->other->normal);
    return 8 * ints_apart(normal, normal_under(second, centre)) < 5 * miss;
}

/* Where an arc from the neighbour, between the two normals, passes under the centre. */
static Ints foot_of(const Known *other, Ints centre, Ints normal)
{
    const Ints between = (normal + other->normal) >> 1;
    const int32_t height = ints_dot(ints_hold(other->place - centre, NEAR), between)
                           / GREATER(ints_dot(between, normal) >> UNIT_BITS, UNIT / 4);
    return centre + (normal * LESSER(GREATER(height, -CELL / 2), CELL / 2) >> UNIT_BITS);
}

/* The neighbour's bend, with most of its error taken out along the way from there: a step of
 * normalised least mean squares. */
static void learn_bend(Known *own, const Known *other, Ints error)
{
    const Ints offset = ints_hold(own->place - other->place, NEAR);
    const Ints gain =
        ints_divide(offset * CELL * 60, ints_all(ints_dot(offset, offset) + CELL * CELL / 4));
    UNROLL
    for (int a = 0; a < 3; a++)
        own->bend[a] = ints_hold(other->bend[a] + (error * gain[a] >> 6), UNIT);
}

/* Steps are mirrored, so that +1 always stays within the block. */
static void code_voxel(Walk *walk, Coder *coder)
{
    Known *own = walk->own = &walk->known[++walk->number % (2 * RECENT)];
    const Ints from = walk->voxel, mirror = -(from & 1);
    Ints step = {0};
    if (coder->notes) {
        codes_load(&own->codes, &walk->gauge, (uint32_t)walk->number - 1);
        step = ints_flip(choose_voxel(&walk->gauge, &own->codes) - from, mirror);
    }
    step = code_together(coder, 3, CONTEXT_STEP + walk->ahead, CONTEXT_FAR_STEP, step);
    walk->voxel = ints_hold(from + ints_flip(step, mirror), 4 * REACH / CELL);
    walk->seen &= ints_bits((walk->voxel ^ from) >> 1) ? 0 : 255;
    walk->seen |= 1 << ints_bits(walk->voxel & 1);
}

static void find_neighbour(Walk *walk)
{
    walk->other = nearest(walk, centre_of(walk->voxel), ints_all(0));
    const Ints offset = ints_hold(centre_of(walk->voxel) - walk->other->place, NEAR);
    walk->kind = bit_length(ints_dot(offset, offset) / (CELL * CELL * 3 / 2), 2);
}

static void code_face(Walk *walk, Coder *coder)
{
    const Ints centre = centre_of(walk->voxel);
    if (code_symbol(coder, CONTEXT_FACE + 6 * walk->kind + bit_length(walk->other->normal_miss, 5),
                    coder->notes && choose_turn(walk, centre))) {
        walk->other = nearest(walk, centre, walk->other->normal);
        walk->kind = 3;
    }
    walk->expected = normal_under(walk->other, centre);
}

static void predict_normal(Walk *walk)
{
    walk->aim = aim_normal(&walk->gauge, walk->expected,
                           6 * walk->kind + bit_length(walk->other->normal_miss, 5));
}

static void code_normal(Walk *walk, Coder *coder)
{
    walk->own->normal_miss = code_aimed(coder, &walk->own->codes.normal, 2, walk->aim);
}

static void find_normal(Walk *walk)
{
    walk->own->normal = gauge_normal(&walk->gauge, walk->own->codes.normal);
}

static void find_foot(Walk *walk)
{
    const Ints centre = centre_of(walk->voxel);
    walk->is_smooth = ints_apart(walk->own->normal, walk->expected) < CREASE;
    walk->foot = walk->is_smooth ? foot_of(walk->other, centre, walk->own->normal) : centre;
}

static void predict_place(Walk *walk)
{
    walk->aim =
        aim_place(&walk->gauge, walk->foot, walk->is_smooth ? walk->other->place_miss > 2 : 2);
}

static void code_rest(Walk *walk, Coder *coder)
{
    const Gauge *g = &walk->gauge;
    Codes *codes = &walk->own->codes;
    walk->own->place_miss = code_aimed(coder, &codes->place, 3, walk->aim);
    walk->own->place = gauge_place(g, codes->place);
    code_radius(coder, codes, g, walk->other->codes.radius, 0);
    code_material(coder, codes, g, walk->other->codes.material, !walk->is_smooth);
    if (!coder->notes)
        codes_store(g, (uint32_t)walk->number - 1, codes);
}

static void learn(Walk *walk)
{
    Known *own = walk->own;
    if (walk->is_smooth)
        learn_bend(own, walk->other, own->normal - walk->expected);
    else
        memset(own->bend, 0, sizeof own->bend);
}

/* Where the place and its prediction agree, their mean has less of the noise of quantisation. */
static void remember(Walk *walk)
{
    Known *own = walk->own;
    own->place += (walk->foot - own->place) >> 1 & -(walk->is_smooth & (own->place_miss <= 3));
    UNROLL
    for (int a = 0; a < 3; a++) {
        walk->places[a][walk->number % RECENT] = own->place[a] >> 4;
        walk->normals[a][walk->number % RECENT] = own->normal[a];
    }
    walk->numbers[walk->number % RECENT] = walk->number;
    walk->ahead = voxels_ahead(walk, own);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i`
#define FOR_EACH_WALK(i) for (size_t i = 0; i < count; i++)

/* Within a cluster each stage waits for the one before, so a processor needs others to overlap. */
VECTORISED void predict_leaves(Coder *coder, const Model *model, const Cluster *const *clusters,
                               size_t count, const Lattice *lattice)
{
    Walk all[LEAVES_ABREAST] = {0}, *walks[LEAVES_ABREAST];
    for (size_t i = 0; i < count; i++) {
        gauge_cluster(&all[i].gauge, clusters[i], clusters[i], model, lattice);
        walks[i] = &all[i];
    }
    while (count > 0) {
        FOR_EACH_WALK (i)
            code_voxel(walks[i], coder);
        FOR_EACH_WALK (i)
            find_neighbour(walks[i]);
        FOR_EACH_WALK (i)
            code_face(walks[i], coder);
        FOR_EACH_WALK (i)
            predict_normal(walks[i]);
        FOR_EACH_WALK (i)
            code_normal(walks[i], coder);
        FOR_EACH_WALK (i)
            find_normal(walks[i]);
        FOR_EACH_WALK (i)
            find_foot(walks[i]);
        FOR_EACH_WALK (i)
            predict_place(walks[i]);
        FOR_EACH_WALK (i)
            code_rest(walks[i], coder);
        FOR_EACH_WALK (i)
            learn(walks[i]);
        FOR_EACH_WALK (i)
            remember(walks[i]);

        size_t left = 0;
        FOR_EACH_WALK (i)
            if ((uint32_t)walks[i]->number < walks[i]->gauge.count)
                walks[left++] = walks[i];
        count = left;
    }
}
