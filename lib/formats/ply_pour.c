/* From the rows of a PLY mesh to a soup. */
#include <stdio.h>

#include "base/memory.h"
#include "formats/ply_mesh.h"
#include "formats/rows.h"
#include "formats/surface.h"
#include "soup/polygon.h"

/* The first finite vertex, if the file has more digits than floats hold. */
static Point choose_origin(const Cloud *cloud)
{
    for (size_t i = 0; cloud->pending[FIELD_X] && i < cloud->points.count; i++)
        if (isfinite(length(cloud->points.splats[i].position)))
            return point_from(cloud->points.splats[i].position);
    return (Point){0};
}

static bool colours_vary(const Cloud *cloud)
{
    for (size_t i = 1; cloud_has_colours(cloud) && i < cloud->points.count; i++)
        if (cloud->points.splats[i].material.colour != cloud->points.splats->material.colour)
            return true;
    return false;
}

/* Makes the shell that holds every vertex, and no triangles yet. */
static bool pour_vertices(Shell *shell, MeshRows *rows, Point origin, Error *err)
{
    const Cloud *cloud = rows->vertices;
    const size_t count = shell->vertex_count = cloud->points.count;
    shell->positions = memory_array(count, sizeof(vec3), err);
    shell->normals = cloud->storage[FIELD_NX] ? memory_array(count, sizeof(vec3), err) : NULL;
    shell->colours = memory_array(count, sizeof(uint32_t), err);
    shell->uvs[0] = rows->uvs;
    rows->uvs = NULL;
    if (err->failed)
        return false;
    float *const *rest = cloud->pending;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        const Splat *vertex = &cloud->points.splats[i];
        const Point lost = {rest[FIELD_X] ? rest[FIELD_X][i] : 0,
                            rest[FIELD_Y] ? rest[FIELD_Y][i] : 0,
                            rest[FIELD_Z] ? rest[FIELD_Z][i] : 0};
        shell->positions[i] =
            point_narrow(point_add(point_sub(point_from(vertex->position), origin), lost));
        shell->colours[i] = vertex->material.colour;
        if (shell->normals)
            shell->normals[i] =
                vertex->normal == NORMAL_UNKNOWN ? vec3(0, 0, 0) : normal_unpack(vertex->normal);
    }
    return true;
}

/* A strip is restarted by an index below zero, and every other triangle of it runs backwards. */
static bool add_strip(Shell *shell, const uint32_t *corners, size_t count, size_t number,
                      const char *name, Error *err)
{
    for (size_t i = 0, run = 0; i < count; i++) {
        run = corners[i] == PLY_NO_INDEX ? 0 : run + 1;
        if (run >= 3
            && !shell_add_face(
                shell, (uint32_t[]){corners[i - 1 - run % 2], corners[i - 2 + run % 2], corners[i]},
                3, number, name, err))
            return false;
    }
    return true;
}

static bool add_faces(Shell *shell, const MeshRows *rows, const char *name, Error *err)
{
    const uint32_t *corners = rows->corners.items;
    bool ok = RESERVE(shell->triangles, shell->triangle_capacity, rows->face_count, err);
    for (size_t i = 0; ok && corners && i < rows->face_count; corners += rows->faces[i++].corners)
        ok = (rows->are_strips ? add_strip : shell_add_face)(shell, corners, rows->faces[i].corners,
                                                             i, name, err);
    return ok;
}

/* What a face says of its corners. */
typedef struct Corners {
    const uint32_t *vertices, *uvs; /* the second is NULL, or the bits of two floats for each */
    const Splat *colour;            /* or NULL */
    uint32_t count;
} Corners;

/* Adds a face with vertices of its own, to a shell that has room for them. */
static bool add_apart(Shell *shell, const Shell *whole, Corners corners, uint32_t *scratch,
                      size_t number, const char *name, Error *err)
{
    for (uint32_t i = 0; i < corners.count; i++) {
        const uint32_t from = corners.vertices[i], to = (uint32_t)shell->vertex_count++;
        shell->positions[to] = whole->positions[from];
        shell->colours[to] =
            corners.colour ? corners.colour->material.colour : whole->colours[from];
        if (whole->normals)
            shell->normals[to] = whole->normals[from];
        shell->uvs[0][to] = corners.uvs     ? vec2(uintBitsToFloat(corners.uvs[2 * i]),
                                                   uintBitsToFloat(corners.uvs[2 * i + 1]))
                            : whole->uvs[0] ? whole->uvs[0][from]
                                            : vec2(0, 0);
        scratch[i] = to;
    }
    return shell_add_face(shell, scratch, corners.count, number, name, err);
}

static Shell *shell_for(Soup *soup, const Face *face)
{
    return &soup->shells[LESSER(face->texture, soup->shell_count - 1)];
}

static bool make_room(Soup *soup, const Shell *whole, const MeshRows *rows, Error *err)
{
    for (size_t i = 0; i < rows->face_count; i++)
        shell_for(soup, &rows->faces[i])->vertex_count += rows->faces[i].corners;
    for (Shell *shell = soup->shells; shell < soup->shells + soup->shell_count; shell++) {
        const size_t count = shell->vertex_count;
        shell->vertex_count = 0;
        shell->positions = memory_array(count, sizeof(vec3), err);
        shell->normals = whole->normals ? memory_array(count, sizeof(vec3), err) : NULL;
        shell->colours = memory_array(count, sizeof(uint32_t), err);
        shell->uvs[0] = memory_array(count, sizeof(vec2), err);
    }
    return !err->failed;
}

/* Shares the faces, which are known to be sound, among a shell for each texture and one for none.
 */
static bool split_faces(Soup *soup, const Shell *whole, const MeshRows *rows, bool by_face,
                        Error *err)
{
    uint32_t *scratch = memory_array(POLYGON_LIMIT, sizeof *scratch, err);
    bool ok = scratch && make_room(soup, whole, rows, err);
    size_t corner = 0, uv = 0;
    for (size_t i = 0; ok && i < rows->face_count; i++) {
        const Face *face = &rows->faces[i];
        if (face->corners >= 3) {
            const Corners corners = {
                rows->corners.items + corner,
                face->uv_numbers == 2 * face->corners ? rows->corner_uvs.items + uv : NULL,
                by_face ? &rows->face_colours.points.splats[i] : NULL, face->corners};
            ok = add_apart(shell_for(soup, face), whole, corners, scratch, i, soup->name, err);
        }
        corner += face->corners;
        uv += face->uv_numbers;
    }
    free(scratch);
    return ok;
}

/* Adds a shell for each "comment TextureFile NAME", and then one with no texture. */
static bool add_shells(Soup *soup, const Ply *ply, bool has_uvs, Error *err)
{
    Span text = {ply->header, ply->header + strlen(ply->header)}, line;
    while (has_uvs && span_take_line(&line, &text, true)) {
        char name[BITMAP_NAME_SIZE];
        span_take_word(&line);
        if (!span_is(span_take_word(&line), "texturefile") || !span_has_more(&line))
            continue;
        if (soup->shell_count == TEXTURES_LIMIT)
            return fail(err, "%s: it passes the limit of %d textures; split it", soup->name,
                        TEXTURES_LIMIT);
        while (line.end[-1] == ' ' || line.end[-1] == '\t')
            line.end--;
        snprintf(name, sizeof name, "%.*s", (int)span_size(line), line.start);
        Shell *shell = soup_add_shell(soup, err);
        if (!shell)
            return false;
        Mapping *mapping = &shell->skin.maps[MAP_COLOUR];
        *mapping = (Mapping){.u = {1, 0}, .v = {0, 1}};
        if (!soup_map_file(mapping, soup, name, soup->path, BITMAP_COLOUR, err))
            return false;
    }
    return soup_add_shell(soup, err);
}

/* A texture takes the place of colours. */
static void dress(Shell *shell)
{
    const Mapping mapping = shell->skin.maps[MAP_COLOUR];
    shell->skin = SKIN_WHITE;
    shell->skin.maps[MAP_COLOUR] = mapping;
    if (mapping.bitmap) {
        free(shell->colours);
        shell->colours = NULL;
    }
    for (size_t i = 0; shell->colours && i < shell->vertex_count; i++)
        if (shell->colours[i] >> 24 != UINT8_MAX)
            shell->skin.alpha = ALPHA_BLENDS;
}

bool ply_mesh_pour(Soup *soup, MeshRows *rows, const Ply *ply, Error *err)
{
    cloud_settle_shades(rows->vertices);
    cloud_settle_shades(&rows->face_colours);
    Affine place = AFFINE_IDENTITY;
    place.at = choose_origin(rows->vertices);
    Shell whole = {0};
    bool ok = pour_vertices(&whole, rows, place.at, err) && add_faces(&whole, rows, soup->name, err)
              && add_shells(soup, ply, rows->has_uvs || rows->has_corner_uvs, err);

    const bool by_face = cloud_has_colours(&rows->face_colours) && !colours_vary(rows->vertices);
    const bool by_corner = soup->bitmap_count > 0 && (rows->has_corner_uvs || rows->has_textures);
    if (ok && (by_face || by_corner) && !rows->are_strips) {
        ok = split_faces(soup, &whole, rows, by_face, err);
    } else if (ok) {
        whole.skin = soup->shells->skin;
        *soup->shells = whole;
        whole = (Shell){0};
    }
    shell_free(&whole);
    for (size_t i = 0; ok && i < soup->shell_count; i++) {
        dress(&soup->shells[i]);
        ok = soup_add_copy(soup, i, &place, err);
    }
    return ok;
}
