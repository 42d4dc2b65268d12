/* Darts are thrown within one cube of space at a time. Cubes take eight phases, by whether they are
 * odd or even along each axis, and those of a phase lie too far apart to affect one another. */
#include "paint/scatter.h"

#include "base/random.h"

/* The cubes of a phase are dealt into LOTS, and the dots of a lot into TURNS. */
enum { PHASES = 8, LOTS = 512, TURNS = 256 };

/* In spacings: no two strokes of a layer begin nearer than this, which leaves one to a square. */
static const float KEEP_APART = 0.8f;
static const float CUBE_SIDE = 24;

/* The bits of a dot's fate. */
enum { CLAIMED = 1, CHOSEN = 2 };

typedef struct Board {
    const Dots *dots;
    float spacing;
    uint32_t starts[PHASES * LOTS + 1];
    uint32_t *by_lot, *keys, *by_turn; /* a lot has the same part of each */
    uint8_t *fates;
} Board;

uint32_t scatter_seed(const Dot *origin, float spacing)
{
    return (cell_hash(origin->position, spacing / 4) & ~1u) | origin->two_sided;
}

static uint32_t lot_of(const Dot *dot, float spacing)
{
    const Cell cube = cell_of(dot->position, CUBE_SIDE * spacing);
    const uint32_t phase = (uint32_t)((cube.x & 1) | (cube.y & 1) << 1 | (cube.z & 1) << 2);
    return phase * LOTS + cell_hash(dot->position, CUBE_SIDE * spacing) % LOTS;
}

static void choose(const Board *board, uint32_t number)
{
    const Dot *origin = &board->dots->at[number];
    Near near;
    dots_near(&near, board->dots, origin->position, KEEP_APART * board->spacing);
    for (const uint32_t *i = near.at; i < near.at + near.count; i++)
        board->fates[*i] |=
            origin->two_sided || dot(board->dots->at[*i].normal, origin->normal) > 0.2f ? CLAIMED
                                                                                        : 0;
    board->fates[number] = CHOSEN;
}

static void throw_lot(const Board *board, uint32_t lot)
{
    const uint32_t first = board->starts[lot], count = board->starts[lot + 1] - first;
    const uint32_t *numbers = board->by_lot + first;
    uint32_t *turns = board->keys + first, *order = board->by_turn + first, starts[TURNS + 1];
    if (count == 0)
        return;
    for (uint32_t i = 0; i < count; i++)
        turns[i] = random_hash(~scatter_seed(&board->dots->at[numbers[i]], board->spacing)) % TURNS;
    order_by_key(order, starts, turns, count, TURNS);
    for (uint32_t i = 0; i < count; i++)
        if (board->fates[numbers[order[i]]] == 0)
            choose(board, numbers[order[i]]);
}

static void throw_all(Board *board)
{
    const Dots *dots = board->dots;
#pragma omp parallel for schedule(static) if (dots->count > 10000)
    for (uint32_t i = 0; i < dots->count; i++)
        board->keys[i] = lot_of(&dots->at[i], board->spacing);
    order_by_key(board->by_lot, board->starts, board->keys, dots->count, PHASES * LOTS);
    for (uint32_t phase = 0; phase < PHASES; phase++) {
#pragma omp parallel for schedule(dynamic, 4) if (dots->count > 10000)
        for (uint32_t lot = 0; lot < LOTS; lot++)
            throw_lot(board, phase * LOTS + lot);
    }
}

bool scatter_origins(uint32_t *origins, uint32_t *count, const Dots *dots, float spacing,
                     Error *err)
{
    Board board = {
        .dots = dots,
        .spacing = spacing,
        .by_lot = memory_array(dots->count, sizeof(uint32_t), err),
        .keys = origins,
        .by_turn = memory_array(dots->count, sizeof(uint32_t), err),
        .fates = memory_zeroed(dots->count, 1, err),
    };
    if (board.by_lot && board.by_turn && board.fates) {
        throw_all(&board);
        for (uint32_t i = 0; i < dots->count; i++)
            if (board.fates[i] & CHOSEN)
                origins[(*count)++] = i;
    }
    free(board.by_lot);
    free(board.by_turn);
    free(board.fates);
    return !err->failed;
}
