#include "eval/refine.h"

/* How many cells are split side by side, and how long their lists may be in all. */
enum { GROUP_CELLS = 256, GROUP_ENTRIES = 1 << 20 };

bool children_find(Children *children, const Volume *volume, const Cell *parent, Error *err)
{
    const size_t room = parent->list.count + 1;
    if (!RESERVE(children->bearings, children->bearing_capacity, room, err)
        || !RESERVE(children->entries, children->entry_capacity, room, err))
        return false;
    children->parent = *parent;
    children->live = volume->kernels->split(children->bearings, parent, &volume->style);
    return true;
}

Cell cell_child(const Cell *parent, uint32_t index)
{
    Cell child = *parent;
    child.size /= 4;
    for (uint32_t axis = 0; axis < 3; axis++)
        child.first[axis] += (int32_t)child_step(index, axis) * child.size;
    return child;
}

Cell children_take(Children *children, uint32_t index)
{
    const List *all = &children->parent.list;
    uint32_t *entries = children->entries, count = 0;
    for (uint32_t i = 0, end = all->count; i < end; i++) {
        entries[count] = all->entries.at[i];
        count += (children->bearings[i].matters >> index & 1) != 0;
    }
    Cell child = cell_child(&children->parent, index);
    child.list.entries.at = entries;
    child.list.count = count;
    return child;
}

static void children_free(Children *children)
{
    free(children->bearings);
    free(children->entries);
    *children = (Children){0};
}

void walk_free(Walk *walk)
{
    for (int level = 0; level < LEVELS_LIMIT; level++)
        children_free(&walk->levels[level]);
    narrowed_free(&walk->block);
    narrowed_free(&walk->leaf);
}

size_t refine_roots(Cell roots[ROOTS_LIMIT], const Volume *volume)
{
    const Style *box = &volume->style;
    const float min[3] = {box->min.x, box->min.y, box->min.z};
    const float max[3] = {box->max.x, box->max.y, box->max.z};
    Cell root = {.size = 4 * TILE_SIZE, .list = volume->list};
    int32_t spans[3];
    for (int axis = 0; axis < 3; axis++) {
        root.first[axis] = (int32_t)floorf((min[axis] - 1) / TILE_SIZE) * TILE_SIZE;
        spans[axis] = (int32_t)ceilf(max[axis] + 1) - root.first[axis];
        while (2 * root.size < spans[axis])
            root.size *= 4;
    }
    size_t count = 0;
    for (int corner = 0; corner < ROOTS_LIMIT; corner++) {
        bool is_needed = true;
        roots[count] = root;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t offset = (corner >> axis & 1) * root.size;
            roots[count].first[axis] += offset;
            is_needed &= offset < spans[axis];
        }
        count += is_needed;
    }
    return count;
}

/* The live children of one cell, with lists of their own. */
typedef struct Family {
    Cell cells[CHILDREN];
    size_t count;
    uint32_t *entries;
} Family;

static bool family_find(Family *family, Children *children, const Volume *volume, const Cell *cell,
                        Error *err)
{
    if (!children_find(children, volume, cell, err))
        return false;
    uint32_t counts[CHILDREN] = {0}, *ends[CHILDREN] = {0};
    size_t total = 0;
    for (uint32_t i = 0; i < cell->list.count; i++)
        for (uint64_t child = children->bearings[i].matters; child; child &= child - 1, total++)
            counts[__builtin_ctzll(child)]++;
    uint32_t *entries = family->entries = memory_array(total, sizeof *entries, err);
    if (!entries)
        return false;
    for (uint64_t live = children->live; live; live &= live - 1) {
        const uint32_t index = (uint32_t)__builtin_ctzll(live);
        Cell *child = &family->cells[family->count++];
        *child = cell_child(cell, index);
        child->list.entries.at = ends[index] = entries;
        child->list.count = counts[index];
        entries += counts[index];
    }
    for (uint32_t i = 0; i < cell->list.count; i++)
        for (uint64_t child = children->bearings[i].matters; child; child &= child - 1)
            *ends[__builtin_ctzll(child)]++ = cell->list.entries.at[i];
    return true;
}

bool generation_find(Generation *next, const Volume *volume, const Cell *cells, size_t count,
                     Error *err)
{
    Family *families = memory_zeroed(count, sizeof *families, err);
    *next = (Generation){memory_array(count, CHILDREN * sizeof(Cell), err), .families = families};
    if (!families || !next->cells)
        return false;
    next->family_count = count;
#pragma omp parallel if (count > 1 && volume->list.count > FEW_EDITS)
    {
        Children children = {0};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < count; i++)
            family_find(&families[i], &children, volume, &cells[i], err);
        children_free(&children);
    }
    for (size_t i = 0; i < count; next->count += families[i++].count)
        memcpy(next->cells + next->count, families[i].cells, families[i].count * sizeof(Cell));
    return !err->failed;
}

void generation_free(Generation *generation)
{
    for (size_t i = 0; i < generation->family_count; i++)
        free(generation->families[i].entries);
    free(generation->families);
    free(generation->cells);
    *generation = (Generation){0};
}

typedef struct Descent {
    const Volume *volume;
    TileSink *sink;
    void *context;
    Error *err;
} Descent;

static bool descend(const Descent *d, const Cell *cells, size_t count, double from, double to);

/* `from` and `to` are the shares of the volume that are done before and after these cells. */
static bool descend_group(const Descent *d, const Cell *cells, size_t count, double from, double to)
{
    Generation next;
    const bool ok = generation_find(&next, d->volume, cells, count, d->err)
                    && (next.count == 0 || descend(d, next.cells, next.count, from, to));
    generation_free(&next);
    return ok;
}

static bool descend(const Descent *d, const Cell *cells, size_t count, double from, double to)
{
    if (cells->size == TILE_SIZE)
        return d->sink(d->context, cells, count, to, d->err);
    const double step = (to - from) / (double)count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t entries = 0;
        do
            entries += cells[end++].list.count;
        while (end < count && end - first < GROUP_CELLS
               && entries + cells[end].list.count <= GROUP_ENTRIES);
        if (!descend_group(d, cells + first, end - first, from + step * (double)first,
                           from + step * (double)end))
            return false;
    }
    return true;
}

bool refine_to_tiles(const Volume *volume, TileSink *sink, void *context, Error *err)
{
    Cell roots[ROOTS_LIMIT];
    const size_t count = refine_roots(roots, volume);
    return descend(&(Descent){volume, sink, context, err}, roots, count, 0, 1);
}

bool refine_block(Walk *walk, const Volume *volume, Cell block, LeafSink *sink, void *context,
                  Error *err)
{
    const bool has_chains = volume->piece_count > 0;
    Children *leaves = &walk->levels[1];
    if ((has_chains && !narrow_cell(&block, &walk->block, &volume->style, err))
        || !children_find(leaves, volume, &block, err))
        return false;
    for (uint64_t live = leaves->live; live; live &= live - 1) {
        Cell leaf = children_take(leaves, (uint32_t)__builtin_ctzll(live));
        if ((has_chains && !narrow_cell(&leaf, &walk->leaf, &volume->style, err))
            || !sink(context, &leaf, err))
            return false;
    }
    return true;
}

bool refine_to_leaves(Walk *walk, const Volume *volume, const Cell *tile, LeafSink *sink,
                      void *context, Error *err)
{
    Children *blocks = &walk->levels[0];
    if (!children_find(blocks, volume, tile, err))
        return false;
    for (uint64_t live = blocks->live; live; live &= live - 1) {
        const Cell block = children_take(blocks, (uint32_t)__builtin_ctzll(live));
        if (!refine_block(walk, volume, block, sink, context, err))
            return false;
    }
    return true;
}
