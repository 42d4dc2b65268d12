#include "bake/shell.h"

#include "bake/tile.h"
#include "base/memory.h"
#include "view/draw.h"

/* Splats are taken from a level where they are at most this many cells apart. What glows must keep
 * its true size: its splats are closer, and a cluster of them is at least so many spacings wide. */
static const float SPACING = 0.7f, GLOWING_SPACING = 0.2f, GLOWING_WIDTH = 8;

enum { FACET_LIMIT = 1 << (32 - CELL_COUNT_BITS) };

/* A portion, in one of the tiles that it may touch. */
typedef struct Visit {
    Portion portion;
    uint32_t tile;
} Visit;

typedef struct Builder {
    Shell *shell;
    const ShellRequest *request;
    int across[3]; /* tiles */
    Tile *tiles;
    size_t tile_count;
    Visit *visits;
    size_t visit_count, capacity;
    Portion *portions; /* tile by tile */
} Builder;

float shell_cell_for(Box box, float cell, float most_cells)
{
    const vec3 size = box_size(box);
    cell = maxf(cell, box_longest(box) / (SHELL_SIDE_LIMIT - 8));
    while ((size.x / cell + 4) * (size.y / cell + 4) * (size.z / cell + 4) > most_cells)
        cell *= 1.02f;
    return cell;
}

/* In cells. */
static void visit_tiles(Builder *b, Portion portion, Box box, Error *err)
{
    const vec3 low = scale3(box.min, 1.0f / TILE_CELLS), high = scale3(box.max, 1.0f / TILE_CELLS);
    const int *n = b->across;
    for (int z = shell_clamp(low.z, n[2]); z <= shell_clamp(high.z, n[2]); z++)
        for (int y = shell_clamp(low.y, n[1]); y <= shell_clamp(high.y, n[1]); y++)
            for (int x = shell_clamp(low.x, n[0]); x <= shell_clamp(high.x, n[0]); x++) {
                if (!RESERVE(b->visits, b->capacity, b->visit_count + 1, err))
                    return;
                const int tile = (z * n[1] + y) * n[0] + x;
                b->visits[b->visit_count++] = (Visit){portion, (uint32_t)tile};
                b->tiles[tile].portion_count++;
            }
}

static void visit_tree(Builder *b, Portion portion, Error *err)
{
    const ShellGrid *grid = &b->shell->grid;
    const Exhibit *exhibit = &b->request->exhibits[portion.exhibit];
    const Instance *instance = exhibit->instance;
    const Cluster cluster = exhibit->model->clusters[portion.cluster];
    const float scale = instance->stretch / grid->cell, radius = cluster.radius * scale;
    const vec3 centre = scale3(
        sub3(transform_apply(instance->to_world, cluster.centre), grid->corner), 1 / grid->cell);
    const Box box = box_grown((Box){centre, centre}, radius + 0.1f);
    if (box_is_empty(box_overlap(box, (Box){{0, 0, 0}, grid->size})))
        return;

    const float spacing = instance->voxel * scale * exp2f((float)cluster_level(cluster));
    const bool fine = spacing <= SPACING
                      && ((spacing <= GLOWING_SPACING && 2 * radius >= GLOWING_WIDTH * spacing)
                          || !model_cluster_glows(exhibit->model, portion.cluster));
    if (fine || cluster_child_count(cluster) == 0)
        visit_tiles(b, portion, box, err);
    for (uint32_t i = 0; !fine && i < cluster_child_count(cluster); i++)
        visit_tree(b, (Portion){portion.exhibit, cluster.first_child + i}, err);
}

static bool lay_out(Builder *b, Error *err)
{
    Shell *shell = b->shell;
    const vec3 cells = scale3(box_size(b->request->box), 1 / b->request->cell);
    for (int axis = 0; axis < 3; axis++) {
        shell->size[axis] = 4
                            * (int)((axis == 0   ? cells.x
                                     : axis == 1 ? cells.y
                                                 : cells.z)
                                        / 4
                                    + 1);
        b->across[axis] = DIVIDE_UP(shell->size[axis], TILE_CELLS);
    }
    const int *size = shell->size, *n = b->across;
    shell->grid = (ShellGrid){.corner = b->request->box.min,
                              .cell = b->request->cell,
                              .size = {(float)size[0], (float)size[1], (float)size[2]}};
    shell->bricks = memory_zeroed(shell_brick(shell, 0, 0, size[2]), sizeof(uint64_t), err);
    shell->firsts = memory_zeroed(shell_brick(shell, 0, 0, size[2]), sizeof(uint32_t), err);
    b->tiles = memory_zeroed((size_t)n[0] * (size_t)n[1] * (size_t)n[2], sizeof(Tile), err);
    for (int i = 0; b->tiles && i < n[0] * n[1] * n[2]; i++)
        b->tiles[b->tile_count++] =
            (Tile){.corner = {i % n[0] * TILE_CELLS, i / n[0] % n[1] * TILE_CELLS,
                              i / n[0] / n[1] * TILE_CELLS}};
    return !err->failed;
}

static bool share_out(Builder *b, Error *err)
{
    for (uint32_t i = 0; i < b->request->exhibit_count && !err->failed; i++)
        if (b->request->exhibits[i].instance->voxel > 0)
            visit_tree(b, (Portion){i, 0}, err);
    b->portions = memory_array(b->visit_count, sizeof(Portion), err);
    if (err->failed)
        return false;
    const Portion *next = b->portions;
    for (Tile *tile = b->tiles; tile < b->tiles + b->tile_count; tile++) {
        tile->portions = next;
        next += tile->portion_count;
        tile->portion_count = 0;
    }
    for (size_t i = 0; i < b->visit_count; i++) {
        Tile *tile = &b->tiles[b->visits[i].tile];
        b->portions[tile->portions + tile->portion_count++ - b->portions] = b->visits[i].portion;
    }
    return true;
}

static bool build_tiles(Builder *b, Error *err)
{
#pragma omp parallel
    {
        Workbench *bench = workbench_create(err);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < b->tile_count; i++)
            if (!err->failed)
                tile_build(&b->tiles[i], b->shell, bench, b->request, err);
        workbench_free(bench);
    }
    return !err->failed;
}

static void append_tile(Shell *shell, const Tile *tile)
{
    ShellParts *all = &shell->parts;
    const int *from = tile->corner, *size = shell->size;
    for (int z = from[2]; z < LESSER(from[2] + TILE_CELLS, size[2]); z += 4)
        for (int y = from[1]; y < LESSER(from[1] + TILE_CELLS, size[1]); y += 4)
            for (int x = from[0]; x < LESSER(from[0] + TILE_CELLS, size[0]); x += 4)
                shell->firsts[shell_brick(shell, x, y, z)] += (uint32_t)all->cell_count;
    for (size_t i = 0; i < tile->parts.cell_count; i++)
        all->cells[all->cell_count++] =
            tile->parts.cells[i] + (uint32_t)(all->facet_count << CELL_COUNT_BITS);
    memcpy(all->facets + all->facet_count, tile->parts.facets,
           tile->parts.facet_count * sizeof(Facet));
    memcpy(all->surfels + all->facet_count, tile->parts.surfels,
           tile->parts.facet_count * sizeof(Surfel));
    all->facet_count += tile->parts.facet_count;
}

static bool join_tiles(const Builder *b, Error *err)
{
    size_t cells = 0, facets = 0;
    for (size_t i = 0; i < b->tile_count; i++) {
        cells += b->tiles[i].parts.cell_count;
        facets += b->tiles[i].parts.facet_count;
    }
    if (facets >= FACET_LIMIT)
        return fail(err,
                    "the surfaces among the probes pass the limit of %d facets; space the probes "
                    "more widely",
                    FACET_LIMIT);
    b->shell->parts = (ShellParts){memory_array(cells, sizeof(uint32_t), err),
                                   memory_array(facets, sizeof(Facet), err),
                                   .surfels = memory_array(facets + 1, sizeof(Surfel), err)};
    b->shell->grid.count = (uint)facets;
    for (size_t i = 0; i < b->tile_count && !err->failed; i++)
        if (b->tiles[i].parts.facet_count > 0)
            append_tile(b->shell, &b->tiles[i]);
    return !err->failed;
}

static void free_parts(const ShellParts *parts)
{
    free(parts->cells);
    free(parts->facets);
    free(parts->surfels);
}

bool shell_build(Shell *shell, const ShellRequest *request, Error *err)
{
    Builder b = {shell, .request = request};
    const bool ok =
        lay_out(&b, err) && share_out(&b, err) && build_tiles(&b, err) && join_tiles(&b, err);
    for (size_t i = 0; i < b.tile_count; i++)
        free_parts(&b.tiles[i].parts);
    free(b.tiles);
    free(b.visits);
    free(b.portions);
    return ok;
}

bool shell_send(Shell *shell, Gpu *gpu, Error *err)
{
    ShellGrid *grid = &shell->grid;
    const ShellParts *parts = &shell->parts;
    const size_t bricks = shell_brick(shell, 0, 0, shell->size[2]);
    const struct {
        uint64_t *address;
        const void *data;
        size_t bytes;
    } arrays[] = {
        {&(uint64_t){0}, NULL, sizeof *grid},
        {&grid->bricks, shell->bricks, bricks * sizeof(uint64_t)},
        {&grid->firsts, shell->firsts, bricks * sizeof(uint32_t)},
        {&grid->cells, parts->cells, parts->cell_count * sizeof(uint32_t)},
        {&grid->facets, parts->facets, parts->facet_count * sizeof(Facet)},
        {&grid->surfels, parts->surfels, grid->count * sizeof(Surfel)},
        {&grid->direct, NULL, grid->count * sizeof(uint32_t)},
        {&grid->values, NULL, grid->count * sizeof(uint32_t)},
    };
    size_t offsets[COUNT_OF(arrays) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        offsets[i + 1] = offsets[i] + (arrays[i].bytes / 32 + 1) * 32;
    if (!gpu_reserve(&shell->buffer, gpu, offsets[COUNT_OF(arrays)], GPU_LOCAL, "surfaces to bake",
                     err))
        return false;
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i].address = shell->buffer.address + offsets[i];
        if (arrays[i].data && arrays[i].bytes > 0)
            gpu_write(gpu, &shell->buffer, offsets[i], arrays[i].data, arrays[i].bytes);
    }
    gpu_write(gpu, &shell->buffer, 0, grid, sizeof *grid);
    draw_measure_room(gpu, &(View){.target = grid->bricks,
                                   .focal = 1,
                                   .width = (uint)shell->size[0],
                                   .height = (uint)shell->size[1],
                                   .far = grid->size.z});
    return true;
}

void shell_free(Shell *shell)
{
    free(shell->bricks);
    free(shell->firsts);
    free_parts(&shell->parts);
    *shell = (Shell){.buffer = shell->buffer};
}
