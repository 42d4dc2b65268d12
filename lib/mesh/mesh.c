/* A mesh's triangles: two for each crossed edge, joining the vertices of the four cells round it.
 */
#include "mesh/mesh.h"

#include "base/memory.h"
#include "splat/lanes.h"

enum { HELD_PART = 16384 };

/* Notes the first vertex of each cell in a block's span, and returns whether any has several. */
static inline bool find_vertices(uint32_t firsts[SPAN_SAMPLES], const Block *block)
{
    bool has_more = false;
    UNROLL
    for (uint32_t corner = 0; corner < 7; corner++) {
        const Patch *patch = block->patches[corner];
        const uint64_t more = patch->more[0] | patch->more[1];
        has_more |= (more & span_mask(corner)) != 0;
        for (uint64_t left = patch->active & span_mask(corner); left; left &= left - 1) {
            const uint64_t before = ~left & (left - 1);
            uint32_t rank = (uint32_t)__builtin_popcountll(patch->active & before);
            if (more)
                rank += (uint32_t)(__builtin_popcountll(patch->more[0] & before)
                                   + 2 * __builtin_popcountll(patch->more[1] & before));
            firsts[span_index(corner, (uint32_t)__builtin_ctzll(left))] =
                block->tiles[corner]->first_vertex + patch->first_vertex + rank;
        }
    }
    return has_more;
}

/* Writes each quad as two triangles that meet from its first corner to its third. */
static inline Triangle *add_quads(Triangle *out, const Mesh *mesh, const Block *block)
{
    uint32_t firsts[SPAN_SAMPLES];
    const bool has_more = find_vertices(firsts, block);
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t u = span_step(1u << next_axis(axis, 1)),
                       v = span_step(1u << next_axis(axis, 2));
        for (uint64_t quads = block_quads(block, axis); quads; quads &= quads - 1) {
            const uint32_t cell = (uint32_t)__builtin_ctzll(quads),
                           *first = firsts + span_index(0, cell);
            uint32_t by_edge[4] = {first[u + v], first[v], first[u], first[0]};
            if (has_more) {
                UNROLL
                for (uint32_t i = 0; i < 4; i++)
                    by_edge[i] +=
                        cases[mesh->vertices[by_edge[i]].cell_case].sheet_of[4 * axis + i];
            }
            const uint32_t faces_back = -(uint32_t)(block->corners[7] >> cell & 1);
            const uint32_t swap = (by_edge[1] ^ by_edge[2]) & faces_back;
            *out++ = (Triangle){{by_edge[3], by_edge[2] ^ swap, by_edge[0]}};
            *out++ = (Triangle){{by_edge[3], by_edge[0], by_edge[1] ^ swap}};
        }
    }
    return out;
}

/* Gives each quad the diagonal whose smaller triangle is the larger, as seen along its normal. That
 * avoids folds, and the slivers that three vertices on one sharp edge would make. */
static inline void choose_diagonals(Triangle *triangles, size_t quads, const Vertex *vertices)
{
    for (size_t done = 0; done < quads; done += LANES) {
        Triangle(*run)[2] = (Triangle(*)[2])triangles + done;
        const int count = (int)LESSER(quads - done, LANES);
        Lanes3 corners[4] = {0};
        for (int i = 0; i < count; i++) {
            UNROLL
            for (int k = 0; k < 4; k++)
                lane_set(&corners[k], i, vertices[run[i][k / 3].corners[LESSER(k, 2)]].position);
        }
        uint32_t turns[LANES];
        for (int i = 0; i < LANES; i++) {
            const vec3 a = lane_get(&corners[0], i), ab = sub3(lane_get(&corners[1], i), a);
            const vec3 ac = sub3(lane_get(&corners[2], i), a),
                       ad = sub3(lane_get(&corners[3], i), a);
            const vec3 normal = cross(ac, sub3(ad, ab));
            const float half = 0.5f * dot(normal, normal);
            turns[i] = -(uint32_t)(absf(dot(cross(ab, ac), normal) - half)
                                   > absf(dot(cross(ab, ad), normal) - half));
        }
        for (int i = 0; i < count; i++) {
            uint32_t *abc = run[i][0].corners, *acd = run[i][1].corners;
            abc[2] ^= (abc[2] ^ acd[2]) & turns[i];
            acd[0] ^= (acd[0] ^ abc[1]) & turns[i];
        }
    }
}

VECTORISED static size_t tile_triangles(Triangle *out, const Mesh *mesh, const Tile *tile)
{
    Triangle *end = out;
    for (uint32_t brick = tile->first; brick < tile->first + tile->count; brick++) {
        if (!mesh->cells.patches[brick].active)
            continue;
        Block block;
        block_find(&block, &mesh->cells, tile, brick);
        end = add_quads(end, mesh, &block);
    }
    choose_diagonals(out, tile->quad_count, mesh->vertices);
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
