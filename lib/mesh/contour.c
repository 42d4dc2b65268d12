/* From bricks to a mesh's vertices: one pass counts them, and the next places them. */
#include "base/memory.h"
#include "mesh/sheets.h"

/* Returns how many crossed edges the tile's cells have, each counted once for each cell. */
VECTORISED static uint32_t count_tile(Cells *cells, Tile *tile)
{
    uint32_t edge_count = 0;
    for (uint32_t brick = tile->first; brick < tile->first + tile->count; brick++) {
        Block block;
        block_find(&block, cells, tile, brick);
        uint64_t mixed = 0, more[2] = {0};
        UNROLL
        for (uint32_t i = 1; i < 8; i++)
            mixed |= block.corners[i] ^ block.corners[0];
        UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            tile->quad_count += (uint32_t)__builtin_popcountll(block_quads(&block, axis));

        Patch *patch = &cells->patches[brick];
        patch->first_vertex = tile->vertex_count;
        patch->active = mixed & block.whole;
        for (uint64_t left = patch->active; left; left &= left - 1) {
            const uint32_t cell = (uint32_t)__builtin_ctzll(left);
            const Case *c = &cases[block_case(&block, cells, cell)];
            tile->vertex_count += c->sheet_count;
            edge_count += c->edge_count;
            more[0] |= ((c->sheet_count - 1ul) & 1) << cell;
            more[1] |= ((c->sheet_count - 1ul) >> 1) << cell;
        }
        memcpy(patch->more, more, sizeof more);
    }
    return edge_count;
}

typedef struct Edge {
    uint32_t crossing, colour;
} Edge;

/* The edges of a brick's cells, by axis and first sample. Those not crossed hold anything. */
typedef struct Edges {
    Edge at[3][SPAN_SAMPLES];
} Edges;

/* Copies the crossings along one axis that the cells need from one of a block's bricks. `before` is
 * how many that brick has along earlier axes. Where it disagrees with a neighbour about a sign, a
 * crossing may be lacking, and one is made up half way along. */
static inline void gather_axis(Edge *edges, const Brick *brick, uint64_t stored, uint32_t before,
                               uint64_t crossed, uint32_t corner, uint32_t axis)
{
    for (uint64_t left = crossed & stored; left; left &= left - 1) {
        const uint32_t index = before + (uint32_t)__builtin_popcountll(stored & ~left & (left - 1));
        edges[span_index(corner, (uint32_t)__builtin_ctzll(left))] =
            (Edge){brick_crossing(brick, index), brick_material(brick, index).colour};
    }
    for (uint64_t left = crossed & ~stored; left; left &= left - 1) {
        const bool has_colour = brick_crossing_count(brick->z_counts) > 0;
        edges[span_index(corner, (uint32_t)__builtin_ctzll(left))] =
            (Edge){crossing_pack(0.5f, vec3(axis == 0, axis == 1, axis == 2)),
                   has_colour ? brick_material(brick, 0).colour : 0x808080};
    }
}

static inline void gather_edges(Edges *edges, const Block *block, const Bricks *bricks)
{
    UNROLL
    for (uint32_t corner = 0; corner < 7; corner++) {
        if (block->bricks[corner] == NO_BRICK)
            continue;
        const Brick *brick = bricks_at(bricks, block->bricks[corner]);
        const uint64_t inside = block->patches[corner]->inside;
        uint32_t before = 0;
        UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint64_t stored = brick_crossed_edges(brick, inside, axis);
            const uint32_t next = corner | 1u << axis;
            const uint64_t crossed =
                block->bricks[next] == NO_BRICK
                    ? stored
                    : inside ^ brick_step(inside, block->patches[next]->inside, axis);
            if (next != corner)
                gather_axis(edges->at[axis], brick, stored, before, crossed & span_mask(corner),
                            corner, axis);
            before += (uint32_t)__builtin_popcountll(stored);
        }
    }
}

/* Whether every quad of the block has its four vertices. */
static inline bool has_all_vertices(const Block *block)
{
    uint64_t active[8], lacking = 0;
    UNROLL
    for (uint32_t i = 0; i < 8; i++)
        active[i] = block->patches[i]->active;
    masks_at_corners(active);
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t u = 1u << next_axis(axis, 1), v = 1u << next_axis(axis, 2);
        lacking |= block_quads(block, axis) & ~(active[u] & active[v] & active[u | v]);
    }
    return !lacking;
}

/* One thread's work on a tile. */
typedef struct Placer {
    Sheets sheets;
    int count; /* of sheets that wait */
    Vertex *out;
    Site site;
    Edges edges;
} Placer;

static void flush(Placer *placer)
{
    sheets_place(placer->out, &placer->sheets, placer->count, &placer->site);
    placer->out += placer->count;
    placer->count = 0;
}

static inline void add_sheet(Placer *placer, const Patch *patch, uint32_t cell, uint32_t cell_case,
                             uint32_t sheet)
{
    Sheets *sheets = &placer->sheets;
    const int row = placer->count++;
    const uint32_t first = span_index(0, cell);
    UNROLL
    for (uint32_t edge = 0; edge < CELL_EDGES; edge++) {
        const uint32_t offset = span_step(edge_corner(edge));
        const Edge *found = &placer->edges.at[edge / 4][first] + offset;
        sheets->crossings[edge][row] = found->crossing;
        sheets->colours[edge][row] = found->colour;
    }
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        sheets->cells[axis][row] =
            BRICK_SIZE * patch->place[axis] + (int32_t)bits_of(cell, 2 * axis, 2);
    sheets->edges[row] = cases[cell_case].sheets[sheet];
    sheets->numbers[row] = cell_case | sheet << 8;
    if (placer->count == LANES)
        flush(placer);
}

/* False if some quad lacks a vertex. */
VECTORISED static bool place_tile(Mesh *mesh, const Bricks *bricks, const Tile *tile)
{
    Placer placer = {.out = mesh->vertices + tile->first_vertex,
                     .site = {bricks, tile, .grain = mesh->grain}};
    for (int axis = 0; axis < 3; axis++)
        placer.site.first[axis] =
            bricks->tiles[tile - mesh->cells.tiles].place[axis] * TILE_SIDE * BRICK_SIZE;
    bool is_closed = true;
    for (uint32_t index = tile->first; index < tile->first + tile->count; index++) {
        const uint64_t active = mesh->cells.patches[index].active;
        if (!active)
            continue;
        Block block;
        block_find(&block, &mesh->cells, tile, index);
        is_closed &= has_all_vertices(&block);
        gather_edges(&placer.edges, &block, bricks);
        for (uint64_t left = active; left; left &= left - 1) {
            const uint32_t cell = (uint32_t)__builtin_ctzll(left);
            const uint32_t cell_case = block_case(&block, &mesh->cells, cell);
            for (uint32_t sheet = 0; sheet < cases[cell_case].sheet_count; sheet++)
                add_sheet(&placer, block.patches[0], cell, cell_case, sheet);
        }
    }
    if (placer.count > 0)
        flush(&placer);
    return is_closed;
}

static void sum_tiles(Mesh *mesh)
{
    mesh->vertex_count = mesh->triangle_count = mesh->largest_part = 0;
    mesh->part_count = mesh->cells.tile_count;
    for (size_t i = 0; i < mesh->part_count; i++) {
        Tile *tile = &mesh->cells.tiles[i];
        const size_t triangles = 2 * (size_t)tile->quad_count;
        tile->first_vertex = (uint32_t)mesh->vertex_count;
        mesh->vertex_count += tile->vertex_count;
        mesh->triangle_count += triangles;
        mesh->largest_part = GREATER(mesh->largest_part, triangles);
    }
}

/* The mesh is closed if each quad has its four cells, and that accounts for every crossed edge of
 * every cell. */
bool mesh_contour(Mesh *mesh, const Bricks *bricks, double reach, const StreamReader *reader,
                  Error *err)
{
    mesh_hold(mesh, NULL, 0);
    mesh->grain = exp2f(ceilf(log2f((float)fmax(reach + 2 * BRICKS_MARGIN, 256))) - 22);
    Cells *cells = &mesh->cells;
    if (!cells_set(cells, bricks, err))
        return false;
    size_t edge_count = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : edge_count)
    for (size_t i = 0; i < cells->tile_count; i++)
        edge_count += count_tile(cells, &cells->tiles[i]);

    sum_tiles(mesh);
    if (mesh->triangle_count > MESH_TRIANGLES_LIMIT)
        return fail(err, "%s: frame %d passes the limit of %d triangles; use a larger voxel",
                    reader->input->name, reader->frame, MESH_TRIANGLES_LIMIT);
    bool is_closed = edge_count == 2 * mesh->triangle_count;
    if (is_closed && !RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count, err))
        return false;
    const size_t tile_count = is_closed && mesh->vertex_count > 0 ? cells->tile_count : 0;
#pragma omp parallel for schedule(dynamic) reduction(& : is_closed)
    for (size_t i = 0; i < tile_count; i++)
        is_closed &= place_tile(mesh, bricks, &cells->tiles[i]);
    return is_closed || stream_invalid(reader, "a surface that runs out of its bricks", err);
}
