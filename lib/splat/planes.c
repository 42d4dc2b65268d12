/* Packing and unpacking are one walk, so that they cannot disagree, and it uses only whole numbers,
 * so that every machine predicts alike. */
#include "splat/planes.h"

#include "base/memory.h"
#include "base/simd.h"

enum { ESCAPE = 255, NEIGHBOURS = 32, OCTAHEDRON = 127 * 127 };

/* Positions take the first three planes, and any other field the plane of its own number. */
enum { PLANE_FIRST_SIDE, PLANE_SECOND_SIDE, PLANE_HEIGHT };

typedef struct Coder {
    uint8_t *out; /* NULL when unpacking */
    const uint8_t *in;
    size_t size;    /* of `in` */
    size_t palette; /* where the next palette is */
    size_t splat;   /* where the current splat is in the first plane */
    size_t plane_size;
    size_t escape; /* where the next residual too large for a byte is */
} Coder;

/* One cluster. Lengths are in units of which its longest step has 64. */
typedef struct Walk {
    Field fields[PLANES];
    uint32_t field_count, stride;
    int32_t steps[3], limits[4];
    int32_t codes[CLUSTER_SPLATS + 1][PLANES]; /* a splat of zeros comes first */
    int32_t normals[CLUSTER_SPLATS + 1][3];
    int32_t places[3][NEIGHBOURS]; /* of the latest splats */
    int32_t numbers[NEIGHBOURS];
} Walk;

static void begin_walk(Walk *walk, Cluster c, uint32_t channel_widths)
{
    const Decoder d = cluster_decoder(c);
    const Field geometry[FIELD_ENTRY] = {d.x, d.y, d.z, d.u, d.v, d.radius};
    const bool apart = cluster_has(c, CLUSTER_CHANNELS);
    memcpy(walk->fields, geometry, sizeof geometry);
    walk->stride = d.stride;
    walk->field_count = apart ? PLANES : FIELDS;
    for (uint32_t f = FIELD_ENTRY, shift = d.material_shift; f < walk->field_count; f++) {
        const uint32_t width =
            apart ? bits_of(channel_widths, 4 * (f - FIELD_ENTRY), 4) : cluster_width(c, f);
        walk->fields[f] = field_at(shift, width);
        shift += width;
    }

    const float steps[3] = {c.step.x, c.step.y, c.step.z};
    const float longest = maxf(steps[0], maxf(steps[1], steps[2]));
    for (int a = 0; a < 3; a++)
        walk->steps[a] = steps[a] > 0 ? (int32_t)(steps[a] / longest * 64) : 64;
    for (uint32_t i = 0; i < 4; i++) {
        const int32_t root = (int32_t)signed_bits_of(c.normals, 8 * i, 8);
        walk->limits[i] = root * abs(root);
    }
    memset(walk->codes[0], 0, sizeof walk->codes[0]);
    memset(walk->places, 0, sizeof walk->places);
    memset(walk->numbers, 0, sizeof walk->numbers);
}

/* Writes the difference between a code and its prediction, or reads it and sets the code. */
static void code_field(Coder *coder, int32_t *code, int32_t predicted, Field field, uint32_t plane)
{
    const size_t at = coder->splat + plane * coder->plane_size;
    if (coder->out) {
        const uint32_t up = (uint32_t)(*code - predicted) & field.mask;
        const uint32_t residual = up <= field.mask / 2 ? 2 * up : 2 * (field.mask - up) + 1;
        coder->out[at] = (uint8_t)LESSER(residual, ESCAPE);
        if (residual >= ESCAPE) {
            coder->out[coder->escape++] = (uint8_t)residual;
            coder->out[coder->escape++] = (uint8_t)(residual >> 8);
        }
        return;
    }
    uint32_t residual = coder->in[at];
    if (residual == ESCAPE && (coder->escape += 2) <= coder->size)
        residual = coder->in[coder->escape - 2] | (uint32_t)coder->in[coder->escape - 1] << 8;
    *code = (int32_t)(((uint32_t)predicted + (residual >> 1 ^ -(residual & 1))) & field.mask);
}

/* The splat's normal, as a point of the octahedron times each axis's step. */
static void find_normal(Walk *walk, int splat)
{
    int32_t n[3];
    for (uint32_t a = 0; a < 2; a++) {
        const int32_t top = (int32_t)walk->fields[FIELD_U + a].mask,
                      span = walk->limits[a + 2] - walk->limits[a];
        n[a] = walk->limits[a] + span * walk->codes[splat][FIELD_U + a] / GREATER(top, 1);
    }
    n[2] = OCTAHEDRON - abs(n[0]) - abs(n[1]);
    const int32_t fold = GREATER(-n[2], 0);
    for (int a = 0; a < 3; a++)
        walk->normals[splat][a] = (n[a] - (a == 2 ? 0 : n[a] >= 0 ? fold : -fold)) * walk->steps[a];
}

/* The code along axis `up` at which the splat would lie in a plane through another. */
static int32_t height_in_plane(const Walk *walk, int splat, int other, const int32_t normal[3],
                               int up)
{
    const int32_t *own = walk->codes[splat], *known = walk->codes[other];
    const int a = (up + 1) % 3, b = (up + 2) % 3;
    const int64_t rise =
        (int64_t)normal[a] * (known[a] - own[a]) + (int64_t)normal[b] * (known[b] - own[b]);
    const int64_t run = normal[up];
    const int64_t height =
        known[up] + (run ? (2 * rise + ((rise < 0) == (run < 0) ? run : -run)) / (2 * run) : 0);
    return (int32_t)LESSER(GREATER(height, 0), (int64_t)walk->fields[up].mask);
}

/* Of the latest splats, the nearest to a position's codes; the latest of equals. */
static int nearest(const Walk *walk, const int32_t codes[3])
{
    int32_t best = INT32_MAX;
    for (int i = 0; i < NEIGHBOURS; i++) {
        int32_t gap = 0;
        UNROLL
        for (int a = 0; a < 3; a++) {
            const int32_t offset =
                LESSER(abs(walk->places[a][i] - codes[a] * walk->steps[a]) / 8, 1023);
            gap += offset * offset;
        }
        best = LESSER(best, gap << 9 | (511 - walk->numbers[i]));
    }
    return 511 - (best & 511);
}

/* Across the surface, a splat lies near the one before it. That shows its nearest neighbour, which
 * predicts the rest; its height comes last, since its own normal helps with that. */
static void code_splat(Coder *coder, Walk *walk, int splat)
{
    int32_t *codes = walk->codes[splat];
    const int32_t *before = walk->codes[splat - 1], *facing = walk->normals[splat - 1];
    int up = 2;
    for (int a = 1; a >= 0; a--)
        up = abs(facing[a]) > abs(facing[up]) ? a : up;
    const int a = (up + 1) % 3, b = (up + 2) % 3;
    code_field(coder, &codes[a], before[a], walk->fields[a], PLANE_FIRST_SIDE);
    code_field(coder, &codes[b], before[b], walk->fields[b], PLANE_SECOND_SIDE);

    int32_t guess[3];
    guess[a] = codes[a];
    guess[b] = codes[b];
    guess[up] = height_in_plane(walk, splat, splat - 1, facing, up);
    const int other = nearest(walk, guess);
    for (uint32_t f = FIELD_U; f < walk->field_count; f++)
        code_field(coder, &codes[f], walk->codes[other][f], walk->fields[f], f);

    find_normal(walk, splat);
    int32_t between[3];
    for (int i = 0; i < 3; i++)
        between[i] = walk->normals[splat][i] + walk->normals[other][i];
    code_field(coder, &codes[up], height_in_plane(walk, splat, other, between, up),
               walk->fields[up], PLANE_HEIGHT);

    for (int i = 0; i < 3; i++)
        walk->places[i][splat % NEIGHBOURS] = codes[i] * walk->steps[i];
    walk->numbers[splat % NEIGHBOURS] = splat;
    coder->splat++;
}

/* Walks one cluster, whose palette `known` already has. To pack, that has its splats too; to
 * unpack, they go to `found`. */
VECTORISED static void code_cluster(Coder *coder, uint32_t *found, const uint32_t *known, Cluster c)
{
    Walk walk;
    begin_walk(&walk, c, known[cluster_word_count(c) - 1]);
    find_normal(&walk, 0);
    for (uint32_t i = 0; i < cluster_splat_count(c); i++) {
        int32_t *codes = walk.codes[i + 1];
        const uint32_t first = i * walk.stride, last = first + walk.stride - 1;
        for (uint32_t f = 0; !found && f < walk.field_count; f++)
            codes[f] = (int32_t)field_code(walk.fields[f], known[f < FIELD_V ? first : last]);
        code_splat(coder, &walk, (int)i + 1);
        if (found)
            found[first] = found[last] = 0;
        for (uint32_t f = 0; found && f < walk.field_count; f++)
            found[f < FIELD_V ? first : last] |= (uint32_t)codes[f] << walk.fields[f].shift;
    }
}

static uint32_t splat_words(Cluster c)
{
    return cluster_splat_count(c) * cluster_stride(c);
}

static size_t palette_bytes(Cluster c)
{
    return (cluster_word_count(c) - splat_words(c)) * sizeof(uint32_t);
}

/* The palettes come first, then the planes, then the escapes. */
static Coder lay_out(const Cluster *clusters, size_t count)
{
    Coder coder = {0};
    size_t planes = FIELDS;
    for (const Cluster *c = clusters; c < clusters + count; c++) {
        coder.splat += palette_bytes(*c);
        coder.plane_size += cluster_splat_count(*c);
        planes = cluster_has(*c, CLUSTER_CHANNELS) ? PLANES : planes;
    }
    coder.escape = coder.splat + planes * coder.plane_size;
    return coder;
}

size_t planes_pack(uint8_t *out, const Cluster *clusters, size_t count, const uint32_t *words)
{
    Coder coder = lay_out(clusters, count);
    coder.out = memset(out, 0, coder.escape);
    for (const Cluster *c = clusters; c < clusters + count; words += cluster_word_count(*c++)) {
        memcpy(out + coder.palette, words + splat_words(*c), palette_bytes(*c));
        coder.palette += palette_bytes(*c);
        code_cluster(&coder, NULL, words, *c);
    }
    return coder.escape;
}

bool planes_unpack(uint32_t *words, const Cluster *clusters, size_t count, const uint8_t *in,
                   size_t size)
{
    Coder coder = lay_out(clusters, count);
    coder.in = in;
    coder.size = size;
    if (coder.escape > size)
        return false;
    for (const Cluster *c = clusters; c < clusters + count; words += cluster_word_count(*c++)) {
        memcpy(words + splat_words(*c), in + coder.palette, palette_bytes(*c));
        coder.palette += palette_bytes(*c);
        code_cluster(&coder, words, words, *c);
    }
    return coder.escape == size;
}
