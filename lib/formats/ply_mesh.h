/* A PLY that has faces. Private to this folder. */
#pragma once

#include "formats/ply.h"

enum { TEXTURES_LIMIT = 4096 };

typedef struct Face {
    uint32_t corners;
    uint32_t uv_numbers; /* two for each corner, or else they are not used */
    uint16_t texture;
} Face;

typedef struct MeshRows {
    Cloud *vertices;
    vec2 *uvs;
    size_t uv_capacity;
    bool has_uvs;

    Face *faces;
    size_t face_count, face_capacity;
    PlyList corners, corner_uvs;
    Cloud face_colours; /* it has no rows unless they have colours */
    bool has_textures, has_corner_uvs, are_strips;
} MeshRows;

static inline bool cloud_has_colours(const Cloud *cloud)
{
    return cloud->storage[FIELD_RED] && cloud->storage[FIELD_GREEN] && cloud->storage[FIELD_BLUE];
}

/* The element that holds faces or strips of triangles, if it has rows; or NULL. */
PlyElement *ply_faces(const Ply *ply);

/* Reads all that follows the header. The vertices' columns are already those of `cloud`, which
 * holds them on the way. */
bool ply_mesh_read(Soup *soup, Cloud *cloud, Ply *ply, PlyElement *vertices, Error *err);

bool ply_mesh_pour(Soup *soup, MeshRows *rows, const Ply *ply, Error *err);

/* Gives an element's properties the columns of the fields from `first` to `last` that they name. */
void ply_assign(Cloud *cloud, const Ply *ply, const PlyElement *element, Field first, Field last);
