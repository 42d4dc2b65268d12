/* Each level filters every open part, and joins neighbours whose filtered splats fit one cluster.
 * Where that would save little, as in the sparse regions of a scan, they wait for a later level. */
#include "base/memory.h"
#include "cluster/parts.h"
#include "cluster/runs.h"

enum { ROW_PARTS = 1024 }; /* filtered at a time, so that the results stay in cache */

/* Some consecutive open parts. */
typedef struct Row {
    size_t count;
    Part parts[ROW_PARTS];
    Piece pieces[ROW_PARTS];
    Splat *splats[ROW_PARTS]; /* where each one's filtered splats go, if it gains a parent */
    Origin *origins[ROW_PARTS];
    Patch filtered[];
} Row;

static void part_patch(Patch *out, const Part *part, const Builder *builder)
{
    out->count = part->count;
    part_splats(out->splats, part, builder);
    if (part->level > 0) {
        memcpy(out->origins, part->origins, part->count * sizeof(Origin));
        return;
    }
    for (size_t i = 0; i < part->count; i++) {
        const float radius = shape_radius(out->splats[i].shape);
        out->origins[i] = (Origin){radius * radius, builder->rifts[part->first_point + i], false};
    }
}

/* The last part becomes one splat, once it is half as wide as a cell. */
static bool is_speck(const Builder *builder, int level)
{
    const vec3 size = box_size(builder->open.at[0].box);
    return builder->open.count == 1 && maxf(size.x, maxf(size.y, size.z)) <= ldexpf(1, level - 1);
}

static void filter(Row *row, const Builder *builder, int level)
{
    const float voxel = (float)builder->grid.voxel;
#pragma omp parallel for schedule(dynamic, 8) if (row->count > 8)
    for (size_t i = 0; i < row->count; i++) {
        Patch patch;
        part_patch(&patch, &row->parts[i], builder);
        patch_merge(&row->filtered[i], &patch, level, voxel);
        if (is_speck(builder, level) || (builder->open.count == 1 && row->filtered[i].count == 1))
            patch_collapse(&row->filtered[i], &patch, voxel);
        row->pieces[i] =
            (Piece){.box = row->parts[i].box, .count = (uint32_t)row->filtered[i].count};
    }
}

/* Most of a model is in the first level above the leaves, so that one must save the most. */
static bool is_worth_storing(const Part *parent, const Part *children)
{
    float allowance = 0;
    for (const Part *child = children; child < children + parent->child_count; child++)
        allowance += (float)child->count * (child->level == 0 ? 0.45f : 0.65f);
    return (float)parent->count <= allowance || parent->child_count == CLUSTER_CHILDREN;
}

/* Closes the run of parts that begins at `first`, and finds room for its parent's splats. */
static bool adopt(Part *parent, Builder *builder, Row *row, size_t first, Error *err)
{
    Parts *closed = &builder->closed;
    Splat *splats = arena_take(&builder->arena, parent->count * sizeof *splats, err);
    Origin *origins = arena_take(&builder->arena, parent->count * sizeof *origins, err);
    if (!splats || !origins
        || !RESERVE(closed->at, closed->capacity, closed->count + CLUSTER_CHILDREN, err))
        return false;
    parent->splats = splats;
    parent->origins = origins;
    parent->first_child = (uint32_t)closed->count;
    for (size_t i = first, used = 0; i < first + parent->child_count;
         used += row->pieces[i++].count) {
        closed->at[closed->count++] = row->parts[i];
        row->splats[i] = splats + used;
        row->origins[i] = origins + used;
    }
    return true;
}

/* Puts what is open after this level into the open list, from `*kept` on. */
static bool join(size_t *kept, Builder *builder, Row *row, int level, Error *err)
{
    runs_cut(row->pieces, row->count, CLUSTER_CHILDREN, ldexpf(1, level));
    for (size_t first = 0, end = 0; first < row->count; first = end) {
        end = first + row->pieces[first].run;
        Part parent = {
            .box = BOX_EMPTY, .child_count = (uint8_t)(end - first), .level = (uint8_t)level};
        for (size_t i = first; i < end; i++) {
            parent.box = box_join(parent.box, row->pieces[i].box);
            parent.count += (uint16_t)row->pieces[i].count;
            row->splats[i] = NULL;
        }
        /* Past the grid's own level nothing more can be saved, but the parts must still meet. */
        if (is_worth_storing(&parent, &row->parts[first]) || is_speck(builder, level)
            || (level > builder->grid.levels && end - first > 1)) {
            if (!adopt(&parent, builder, row, first, err))
                return false;
            builder->open.at[(*kept)++] = parent;
        } else {
            for (size_t i = first; i < end; i++)
                builder->open.at[(*kept)++] = row->parts[i];
        }
    }
    return true;
}

static void store(const Row *row)
{
#pragma omp parallel for schedule(static) if (row->count > 64)
    for (size_t i = 0; i < row->count; i++) {
        const Patch *patch = &row->filtered[i];
        if (row->splats[i]) {
            memcpy(row->splats[i], patch->splats, (size_t)patch->count * sizeof(Splat));
            memcpy(row->origins[i], patch->origins, (size_t)patch->count * sizeof(Origin));
        }
    }
}

static bool add_level(Builder *builder, Row *row, int level, Error *err)
{
    size_t kept = 0;
    for (size_t first = 0; first < builder->open.count; first += row->count) {
        row->count = LESSER(ROW_PARTS, builder->open.count - first);
        memcpy(row->parts, builder->open.at + first, row->count * sizeof(Part));
        filter(row, builder, level);
        if (!join(&kept, builder, row, level, err))
            return false;
        store(row);
    }
    builder->open.count = kept;
    return true;
}

bool levels_build(Builder *builder, Error *err)
{
    const Parts *open = &builder->open;
    Row *row = memory_array(sizeof *row + LESSER(open->count, ROW_PARTS) * sizeof(Patch), 1, err);
    bool ok = row;
    for (int level = 1; ok && (open->count > 1 || open->at[0].count > 1); level++)
        ok = level < (int)CLUSTER_LEVELS
                 ? add_level(builder, row, level, err)
                 : fail(err,
                        "the tree passes the limit of %u levels; leave out points that lie far off",
                        CLUSTER_LEVELS);
    free(row);
    return ok
           && (builder->closed.count == 0
               || (undercuts_drop(builder, err) && levels_fit(builder, err)));
}
