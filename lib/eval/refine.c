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

/* Writes the child's list at `entries`, and may write one entry past it. */
static Cell take_child(uint32_t *entries, const Children *children, uint32_t index)
{
    const List *all = &children->parent.list;
    uint32_t count = 0;
    for (uint32_t i = 0, end = all->count; i < end; i++) {
        entries[count] = all->entries.at[i];
        count += (children->bearings[i].matters >> index & 1) != 0;
    }
    Cell child = cell_child(&children->parent, index);
    child.list.entries.at = entries;
    child.list.count = count;
    return child;
}

Cell children_take(Children *children, uint32_t index)
{
    return take_child(children->entries, children, index);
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
    size_t total = 1;
    for (uint32_t i = 0; i < cell->list.count; i++)
        total += (size_t)__builtin_popcountll(children->bearings[i].matters);
    uint32_t *entries = family->entries = memory_array(total, sizeof *entries, err);
    for (uint64_t live = children->live; entries && live; live &= live - 1) {
        const Cell child = take_child(entries, children, (uint32_t)__builtin_ctzll(live));
        family->cells[family->count++] = child;
        entries += child.list.count;
    }
    return entries;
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
    Family *families = memory_zeroed(count, sizeof *families, d->err);
    Cell *next = memory_array(count, CHILDREN * sizeof *next, d->err);
    if (families && next) {
#pragma omp parallel if (count > 1)
        {
            Children children = {0};
#pragma omp for schedule(dynamic) nowait
            for (size_t i = 0; i < count; i++)
                family_find(&families[i], &children, d->volume, &cells[i], d->err);
            children_free(&children);
        }
        size_t next_count = 0;
        for (size_t i = 0; i < count; next_count += families[i++].count)
            memcpy(next + next_count, families[i].cells, families[i].count * sizeof *next);
        if (!d->err->failed && next_count > 0)
            descend(d, next, next_count, from, to);
    }
    for (size_t i = 0; families && i < count; i++)
        free(families[i].entries);
    free(families);
    free(next);
    return !d->err->failed;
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

bool refine_to_leaves(Walk *walk, const Volume *volume, const Cell *tile, LeafSink *sink,
                      void *context, Error *err)
{
    Children *blocks = &walk->levels[0], *leaves = &walk->levels[1];
    if (!children_find(blocks, volume, tile, err))
        return false;
    for (uint64_t b = blocks->live; b; b &= b - 1) {
        const Cell block = children_take(blocks, (uint32_t)__builtin_ctzll(b));
        if (!children_find(leaves, volume, &block, err))
            return false;
        for (uint64_t l = leaves->live; l; l &= l - 1) {
            const Cell leaf = children_take(leaves, (uint32_t)__builtin_ctzll(l));
            if (!sink(context, &leaf, err))
                return false;
        }
    }
    return true;
}
