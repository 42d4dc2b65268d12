/* A closed, manifold triangle mesh, made from bricks by dual contouring. */
#pragma once

#include "mesh/cells.h"
#include "splat/box.h"

enum { MESH_TRIANGLES_LIMIT = 2000000000 };

typedef struct Vertex {
    vec3 position;     /* in voxels, about the stream's origin */
    uint8_t colour[3]; /* sRGB */
    uint8_t cell_case;
} Vertex;

/* Anticlockwise from outside. */
typedef struct Triangle {
    uint32_t corners[3];
} Triangle;

/* Starts zeroed, and serves frame after frame. Until it is simplified it does not hold its
 * triangles, which would be most of its size, but makes each part of them when asked. */
typedef struct Mesh {
    Vertex *vertices;
    size_t vertex_count, vertex_capacity;
    size_t triangle_count, part_count, largest_part;
    float grain; /* in voxels: any two vertices are this far apart, at least, on some axis */

    Cells cells;
    Triangle *triangles; /* NULL until it is simplified */
} Mesh;

/* Vertices stay distinct as floats if no coordinate, once placed, is above `reach` voxels; that is
 * at most MESH_REACH_LIMIT. `reader` is where the bricks came from, for messages. The mesh keeps no
 * pointer to either. */
bool mesh_contour(Mesh *mesh, const Bricks *bricks, double reach, const StreamReader *reader,
                  Error *err);

#define MESH_REACH_LIMIT 131000

/* Merges triangles wherever that moves the surface by at most `tolerance` voxels, and leaves its
 * colour much as it was. The vertices that stay do not move. */
bool mesh_simplify(Mesh *mesh, float tolerance, Error *err);

/* Writes a part's triangles, at most `largest_part`, and returns how many. Safe on any thread. */
size_t mesh_part(Triangle *out, const Mesh *mesh, size_t part);

Box mesh_box(const Mesh *mesh);

/* Takes over an array of all the triangles, and frees what they were made from. */
void mesh_hold(Mesh *mesh, Triangle *triangles, size_t count);

void mesh_free(Mesh *mesh);
