/* A mesh's triangles: two for each crossed edge, joining the vertices of the four cells round it.
 */
#include "mesh/mesh.h"

#include "base/memory.h"
#include "base/simd.h"

enum { HELD_PART = 16384 };

/* The vertex for one edge of the cell that lies at a corner of one of a block's own cells. */
static inline uint32_t vertex_of(const Mesh *mesh, const Block *block, uint32_t cell,
                                 uint32_t corner, uint32_t edge)
{
    uint32_t brick = 0, own = cell;
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (corner >> axis & 1) {
            const uint32_t wraps = bits_of(cell, 2 * axis, 2) == 3;
            brick |= wraps << axis;
            own += (1 - 4 * wraps) * brick_stride(axis);
        }
    }
    const Patch *patch = block->patches[brick];
    const uint64_t before = (1ul << own) - 1;
    const uint32_t first = block->tiles[brick]->first_vertex + patch->first_vertex
                           + (uint32_t)(__builtin_popcountll(patch->active & before)
                                        + __builtin_popcountll(patch->more[0] & before)
                                        + 2 * __builtin_popcountll(patch->more[1] & before));
    const bool has_more = (patch->more[0] | patch->more[1]) >> own & 1;
    return has_more ? first + cases[mesh->vertices[first].cell_case].sheet_of[edge] : first;
}

/* Cuts along the diagonal whose smaller triangle is the larger, as seen along the quad's normal.
 * That avoids folds, and the slivers that three vertices on one sharp edge would make. */
static inline Triangle *split_quad(Triangle *out, const Vertex *vertices, const uint32_t q[4])
{
    const vec3 a = vertices[q[0]].position, ab = sub3(vertices[q[1]].position, a);
    const vec3 ac = sub3(vertices[q[2]].position, a), ad = sub3(vertices[q[3]].position, a);
    const vec3 normal = cross(ac, sub3(ad, ab));
    const float half = 0.5f * dot(normal, normal);
    const uint32_t turn =
        absf(dot(cross(ab, ac), normal) - half) > absf(dot(cross(ab, ad), normal) - half);
    *out++ = (Triangle){{q[0], q[1], q[2 + turn]}};
    *out++ = (Triangle){{q[turn], q[2], q[3]}};
    return out;
}

static inline Triangle *add_quads(Triangle *out, const Mesh *mesh, const Block *block,
                                  uint32_t axis)
{
    const uint32_t u = 1u << next_axis(axis, 1), v = 1u << next_axis(axis, 2);
    for (uint64_t quads = block_quads(block, axis); quads; quads &= quads - 1) {
        const uint32_t cell = (uint32_t)__builtin_ctzll(quads);
        const uint32_t faces_back = block->corners[7] >> cell & 1;
        uint32_t quad[4];
        quad[0] = vertex_of(mesh, block, cell, 0, 4 * axis + 3);
        quad[1 + 2 * faces_back] = vertex_of(mesh, block, cell, u, 4 * axis + 2);
        quad[2] = vertex_of(mesh, block, cell, u | v, 4 * axis);
        quad[3 - 2 * faces_back] = vertex_of(mesh, block, cell, v, 4 * axis + 1);
        out = split_quad(out, mesh->vertices, quad);
    }
    return out;
}

VECTORISED static size_t tile_triangles(Triangle *out, const Mesh *mesh, const Tile *tile)
{
    Triangle *end = out;
    for (uint32_t brick = tile->first; brick < tile->first + tile->count; brick++) {
        if (!mesh->cells.patches[brick].active)
            continue;
        Block block;
        block_find(&block, &mesh->cells, tile, brick);
        UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            end = add_quads(end, mesh, &block, axis);
    }
    return (size_t)(end - out);
}

size_t mesh_part(Triangle *out, const Mesh *mesh, size_t part)
{
    if (!mesh->triangles)
        return tile_triangles(out, mesh, &mesh->cells.tiles[part]);
    const size_t count = LESSER(mesh->triangle_count - part * HELD_PART, HELD_PART);
    memcpy(out, mesh->triangles + part * HELD_PART, count * sizeof *out);
    return count;
}

Box mesh_box(const Mesh *mesh)
{
    Box box = BOX_EMPTY;
#pragma omp parallel for reduction(join : box)
    for (size_t i = 0; i < mesh->vertex_count; i++)
        box = box_with(box, mesh->vertices[i].position);
    return box;
}

void mesh_hold(Mesh *mesh, Triangle *triangles, size_t count)
{
    cells_free(&mesh->cells);
    free(mesh->triangles);
    mesh->triangles = triangles;
    mesh->triangle_count = count;
    mesh->part_count = DIVIDE_UP(count, HELD_PART);
    mesh->largest_part = HELD_PART;
}

void mesh_free(Mesh *mesh)
{
    cells_free(&mesh->cells);
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (Mesh){0};
}
