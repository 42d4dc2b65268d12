#include "eval/band_kernel.h"

#include "brick/bricks.h"
#include "eval/band.h"

_Static_assert(BRICK_SIZE == LEAF_SIZE && TILE_SIDE * BRICK_SIZE == TILE_SIZE, "a leaf is a brick");

/* A leaf's samples, numbered as in eval/band.h. */
typedef struct Band {
    _Alignas(64) float distances[BAND_SAMPLES];
    vec3 first; /* where sample 0 lies */
    List list;
} Band;

/* Numbers of samples or of edges, as floats so that lanes can queue them. */
typedef struct Queue {
    _Alignas(64) float items[BRICK_EDGES + LANES];
    uint32_t count;
} Queue;

LANED void queue_append(Queue *queue, real items, flag when)
{
    lanes_append(queue->items + queue->count, items, when);
    queue->count += lanes_flagged(when);
}

/* Repeats the first item over a vector's room, so that spare lanes do no new work. */
LANED void queue_pad(Queue *queue)
{
    if (queue->count > 0)
        lanes_store(queue->items + queue->count, spread(queue->items[0]));
}

LANED real numbers_from(uint32_t first)
{
    return __builtin_convertvector(lanes_count(first), real);
}

/* The steps of all the samples, an axis a row. */
static _Alignas(64) float steps[3][BAND_SAMPLES];

__attribute__((constructor)) static void fill_steps(void)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i < BAND_SAMPLES; i++)
            steps[axis][i] = (float)band_step(i, axis);
}

LANED real gathered(const float *table, real indices)
{
    const whole at = __builtin_convertvector(indices, whole);
    real x;
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = table[at[lane]];
    return x;
}

LANED real3 positions_of(const Band *band, real samples)
{
    return plus(spread3(band->first),
                real3(gathered(steps[0], samples), gathered(steps[1], samples),
                      gathered(steps[2], samples)));
}

/* Evaluates every sample, and queues those just outside the surface. False, and it stops early, if
 * none of the leaf's own is in the band. */
static bool find_distances(Band *band, Queue *near)
{
    bool is_wanted = false;
    for (uint32_t i = 0; i < BAND_SAMPLES && (is_wanted || i < BRICK_SAMPLES); i += LANES) {
        const real3 step =
            real3(lanes_load(steps[0] + i), lanes_load(steps[1] + i), lanes_load(steps[2] + i));
        const real distance = field_at(band->list, plus(spread3(band->first), step)).distance;
        lanes_store(band->distances + i, distance);
        queue_append(near, numbers_from(i), is_near(band->list, distance));
        is_wanted |= any_lane(is_in_band(distance));
    }
    return is_wanted;
}

static void settle_distances(Band *band, Queue *near)
{
    Queue doubtful;
    doubtful.count = 0;
    queue_pad(near);
    for (uint32_t i = 0; i < near->count; i += LANES) {
        const real samples = lanes_load(near->items + i);
        const flag is_rough = below(field_at(band->list, positions_of(band, samples)).margin, 0.0f);
        queue_append(&doubtful, samples, both(is_rough, lanes_before(i, near->count)));
    }
    queue_pad(&doubtful);
    for (uint32_t i = 0; i < doubtful.count; i += LANES) {
        const real samples = lanes_load(doubtful.items + i);
        const real3 p = positions_of(band, samples);
        const real distance = settled_distance(band->list, p, field_at(band->list, p));
        for (int lane = 0; lane < LANES; lane++)
            band->distances[(int)samples[lane]] = distance[lane];
    }
}

/* Sets all but the count of crossings, and returns the mask of the samples that are inside. */
static uint64_t write_head(Brick *brick, const Band *band, const Cell *leaf)
{
    uint64_t inside[2] = {0};
    UNROLLED for (uint32_t i = 0; i < BAND_SAMPLES; i += LANES) inside[i / 64] |=
        (uint64_t)lane_bits(below(lanes_load(band->distances + i), 0.0f)) << i % 64;
    uint8_t bytes[BRICK_SAMPLES];
    for (uint32_t i = 0; i < BRICK_SAMPLES; i++)
        bytes[i] = (uint8_t)brick_distance_pack(band->distances[i]);

    brick->xy = brick_place_pack(leaf->first[0]) | brick_place_pack(leaf->first[1]) << 16;
    brick->z_counts = brick_place_pack(leaf->first[2]);
    memcpy(brick->beyond, &inside[1], sizeof brick->beyond);
    memcpy(brick->distances, bytes, sizeof bytes);
    return inside[0];
}

typedef struct Crossings {
    uint32_t words[BRICK_EDGES], colours[BRICK_EDGES], finishes[BRICK_EDGES];
} Crossings;

LANED void pack_crossings(Crossings *to, uint32_t at, real along, Matter m)
{
    const real3 n = m.field.gradient, c = m.colour, f = m.finish;
    for (uint32_t i = 0; i < LANES; i++) {
        const Material material =
            material_pack(vec3(c.x[i], c.y[i], c.z[i]), m.opacity[i], f.x[i], f.y[i], f.z[i]);
        (to->words + at)[i] = crossing_pack(along[i], vec3(n.x[i], n.y[i], n.z[i]));
        (to->colours + at)[i] = material.colour;
        (to->finishes + at)[i] = material.finish;
    }
}

/* An edge's number is its sample's, plus BRICK_SAMPLES times its axis. */
static void find_crossings(Crossings *out, const Band *band, const Queue *edges, const Style *style)
{
    for (uint32_t i = 0; i < edges->count; i += LANES) {
        const whole edge = __builtin_convertvector(lanes_load(edges->items + i), whole);
        const real sample = __builtin_convertvector(edge & (BRICK_SAMPLES - 1), real);
        real next;
        for (int lane = 0; lane < LANES; lane++)
            next[lane] = (float)band_next((uint32_t)edge[lane] % BRICK_SAMPLES,
                                          (uint32_t)edge[lane] / BRICK_SAMPLES);
        const real axis = __builtin_convertvector(edge >> 6, real);
        const real y_or_z = lesser(axis, 1.0f);
        const real3 way = real3(1.0f - y_or_z, 2.0f * y_or_z - axis, axis - y_or_z);
        const Crossing c =
            crossing_on(band->list, positions_of(band, sample), way,
                        gathered(band->distances, sample), gathered(band->distances, next));
        pack_crossings(out, i, c.along, as_shown(c.matter, *style, band->list.count));
    }
}

/* Appends one word if all are alike. Returns how many it wrote. */
LANED uint32_t write_varying(uint32_t *out, const uint32_t *words, uint32_t count)
{
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        for (uint32_t lane = 0; lane < LANES; lane++)
            differences |= (words + i)[lane] ^ words[0];
        memcpy(out + i, words + i, LANES * sizeof *out);
    }
    return differences ? count : 1;
}

uint32_t FOR_SIMD(band_brick)(uint32_t *out, const Cell *leaf, const Style *style)
{
    Band band;
    band.first = vec3((float)leaf->first[0] + BRICK_OFFSET, (float)leaf->first[1] + BRICK_OFFSET,
                      (float)leaf->first[2] + BRICK_OFFSET);
    band.list = leaf->list;
    Queue queue;
    queue.count = 0;
    if (!find_distances(&band, &queue))
        return 0;
    settle_distances(&band, &queue);

    Brick *brick = (Brick *)out;
    const uint64_t inside = write_head(brick, &band, leaf);
    queue.count = 0;
    UNROLLED for (uint32_t axis = 0; axis < 3; axis++)
    {
        const uint64_t crossed = brick_crossed_edges(brick, inside, axis);
        for (uint32_t i = 0; i < BRICK_SAMPLES; i += LANES)
            queue_append(&queue, numbers_from(axis * BRICK_SAMPLES + i),
                         lanes_from_bits((uint32_t)(crossed >> i)));
    }
    const uint32_t count = queue.count;
    if (count == 0)
        return BRICK_HEAD_WORDS;

    Crossings crossings;
    queue_pad(&queue);
    find_crossings(&crossings, &band, &queue, style);
    uint32_t *materials = out + BRICK_HEAD_WORDS + count;
    write_varying(out + BRICK_HEAD_WORDS, crossings.words, count);
    const uint32_t colours = write_varying(materials, crossings.colours, count);
    const uint32_t finishes = write_varying(materials + colours, crossings.finishes, count);
    brick->z_counts |= brick_counts_pack(count, colours > 1, finishes > 1);
    return brick_word_count(brick->z_counts);
}
