/* Vertices and faces may come in either order, so both are held until the file ends. */
#include "formats/ply_mesh.h"

#include "base/memory.h"
#include "base/words.h"

/* A mesh has no use for these fields, and borrows their columns. */
enum {
    COLUMN_U = FIELD_RADIUS,
    COLUMN_V = FIELD_GLOW,
    COLUMN_CORNERS = FIELD_NX,
    COLUMN_UVS = FIELD_NY,
    COLUMN_TEXTURE = FIELD_NZ,
};

PlyElement *ply_faces(const Ply *ply)
{
    for (PlyElement *e = ply->elements; e < ply->elements + ply->element_count; e++)
        if (e->count > 0 && words_find("face|faces|tristrips", e->name) >= 0)
            return e;
    return NULL;
}

static bool resize_vertices(void *target, size_t count, Error *err)
{
    MeshRows *rows = target;
    return cloud_resize(rows->vertices, count, err)
           && (!rows->has_uvs || RESERVE(rows->uvs, rows->uv_capacity, count, err));
}

static void put_vertices(void *target, size_t first, Batch *batch)
{
    MeshRows *rows = target;
    cloud_put(rows->vertices, first, batch);
    for (size_t i = 0; rows->has_uvs && i < batch->count; i++)
        rows->uvs[first + i] =
            vec2((float)batch->columns[COLUMN_U][i], (float)batch->columns[COLUMN_V][i]);
}

static bool resize_faces(void *target, size_t count, Error *err)
{
    MeshRows *rows = target;
    rows->face_count = count;
    return RESERVE(rows->faces, rows->face_capacity, count, err)
           && (!cloud_has_colours(&rows->face_colours)
               || cloud_resize(&rows->face_colours, count, err));
}

static void put_faces(void *target, size_t first, Batch *batch)
{
    MeshRows *rows = target;
    for (size_t i = 0; i < batch->count; i++) {
        const double texture = rows->has_textures ? batch->columns[COLUMN_TEXTURE][i] : 0;
        rows->faces[first + i] = (Face){
            .corners = (uint32_t)batch->columns[COLUMN_CORNERS][i],
            .uv_numbers = rows->has_corner_uvs ? (uint32_t)batch->columns[COLUMN_UVS][i] : 0,
            .texture =
                texture >= 0 && texture < TEXTURES_LIMIT ? (uint16_t)texture : TEXTURES_LIMIT,
        };
    }
    if (cloud_has_colours(&rows->face_colours)) {
        memset(batch->columns, 0, (FIELD_Z + 1) * sizeof *batch->columns);
        cloud_put(&rows->face_colours, first, batch);
    }
}

/* Gives a column to the property with one of these names, if there is one of the right sort. */
static bool claim(const PlyElement *element, const char *names, int column, PlyList *list)
{
    const PlyProperty *found = ply_find_property(element, names);
    if (!found || (found->length_type.size > 0) != (list != NULL))
        return false;
    PlyProperty *property = &element->properties[found - element->properties];
    property->column = column;
    property->list = list;
    return true;
}

static bool take_rows(MeshRows *rows, Ply *ply, PlyElement *vertices, Error *err)
{
    PlyElement *faces = ply_faces(ply);
    if (faces->count > SOUP_TRIANGLES_LIMIT)
        return fail(err, "%s: it passes the limit of %d triangles; split or simplify it",
                    ply->in->name, SOUP_TRIANGLES_LIMIT);
    if (!claim(faces, "vertex_indices|vertex_index|vertex_indexes|indices", COLUMN_CORNERS,
               &rows->corners))
        return fail(err, "%s: the %s has no list of vertex_indices; mend the header", ply->in->name,
                    faces->name);
    rows->are_strips = words_find("tristrips", faces->name) >= 0;
    rows->corner_uvs.holds_floats = true;
    rows->has_corner_uvs = claim(faces, "texcoord|texcoords", COLUMN_UVS, &rows->corner_uvs);
    rows->has_textures = claim(faces, "texnumber", COLUMN_TEXTURE, NULL);
    ply_assign(&rows->face_colours, ply, faces, FIELD_RED, FIELD_ALPHA);
    faces->sink = (Sink){rows, resize_faces, put_faces};

    rows->has_uvs = claim(vertices, "s|u|texture_u|texture_s", COLUMN_U, NULL)
                    && claim(vertices, "t|v|texture_v|texture_t", COLUMN_V, NULL);
    vertices->sink = (Sink){rows, resize_vertices, put_vertices};
    return ply_take_elements(ply, err);
}

bool ply_mesh_read(Soup *soup, Cloud *cloud, Ply *ply, PlyElement *vertices, Error *err)
{
    MeshRows rows = {.vertices = cloud, .face_colours.name = cloud->name};
    const bool ok = take_rows(&rows, ply, vertices, err) && ply_mesh_pour(soup, &rows, ply, err);
    free(rows.uvs);
    free(rows.faces);
    free(rows.corners.items);
    free(rows.corner_uvs.items);
    cloud_free(&rows.face_colours);
    return ok;
}
