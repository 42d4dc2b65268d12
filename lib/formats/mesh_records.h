/* What the writers of meshes share. */
#pragma once

#include "formats/mesh_file.h"

typedef struct MeshWriter {
    Output *out;
    const MeshFile *file;
    const Mesh *mesh;
} MeshWriter;

/* Each writes the records of `count` items, and returns their end. */
typedef char *VertexEncoder(char *to, const Vertex *vertices, size_t count,
                            const MeshWriter *writer);
typedef char *TriangleEncoder(char *to, const Triangle *triangles, size_t count,
                              const MeshWriter *writer);

/* No record is longer than `size` bytes. */
bool write_vertices(const MeshWriter *writer, VertexEncoder *encode, size_t size, Error *err);
bool write_triangles(const MeshWriter *writer, TriangleEncoder *encode, size_t size, Error *err);

bool write_obj(const MeshWriter *writer, Error *err);
bool write_glb(const MeshWriter *writer, Error *err);

/* mempcpy(), which strict C would not inline. */
static inline char *put_bytes(char *to, const void *from, size_t size)
{
    return (char *)memcpy(to, from, size) + size;
}

/* Whether floats would not do, since the mesh is far from the file's origin. */
static inline bool is_offset(const MeshFile *file)
{
    return point_dot(file->map.at, file->map.at) > 0;
}
