/* Planning a mesh's file, and the two plainest formats: PLY and STL. */
#include <float.h>

#include "base/memory.h"
#include "formats/mesh_records.h"

/* How far from the origin, in voxels, doubles still tell vertices apart. */
#define DOUBLES_REACH_LIMIT 1e10

static double farthest(Point min, Point max)
{
    return fmax(fmax(fmax(-min.x, max.x), fmax(-min.y, max.y)), fmax(-min.z, max.z));
}

bool mesh_file_plan(MeshFile *file, MeshFormat format, const StreamHead *head,
                    const Placement *placement, const char *name, Error *err)
{
    StreamHead placed = *head;
    if (!place_head(&placed, placement, name, err))
        return false;
    const double voxel = placed.voxel;
    const Affine turn = placement_turn(placement);
    const Point origin = {placed.origin[0], placed.origin[1], placed.origin[2]};
    const Point min = point_from(placed.min), max = point_from(placed.max);
    const double own_reach = farthest(min, max) / voxel;
    const double reach = farthest(point_add(min, origin), point_add(max, origin)) / voxel;
    *file = (MeshFile){
        format,
        {point_scale(turn.x, voxel), point_scale(turn.y, voxel), point_scale(turn.z, voxel),
         origin},
        voxel,
        format == MESH_STL ? fmax(reach, own_reach) : own_reach,
    };

    const double limit = format == MESH_STL ? MESH_REACH_LIMIT : DOUBLES_REACH_LIMIT;
    if (own_reach > MESH_REACH_LIMIT || reach > limit)
        return fail(err,
                    "%s: it lies past this format's limit of %.0f voxels from the origin; move it "
                    "nearer%s",
                    name, own_reach > MESH_REACH_LIMIT ? MESH_REACH_LIMIT : limit,
                    format == MESH_STL ? ", or use another format" : "");
    return (voxel > FLT_MIN * 0x1p16 && voxel * (reach + 2 * BRICKS_MARGIN) < FLT_MAX)
           || fail(err, "%s: its voxel passes the limit of a float; use another --scale", name);
}

static char *ply_vertices(char *to, const Vertex *vertices, size_t count, const MeshWriter *writer)
{
    const Affine map = writer->file->map;
    const bool doubles = is_offset(writer->file);
    for (const Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        const Point wide = affine_apply(&map, point_from(vertex->position));
        const vec3 narrow = point_narrow(wide);
        to = doubles ? put_bytes(to, &wide, sizeof wide) : put_bytes(to, &narrow, sizeof narrow);
        to = put_bytes(to, vertex->colour, sizeof vertex->colour);
    }
    return to;
}

static char *ply_faces(char *to, const Triangle *triangles, size_t count, const MeshWriter *writer)
{
    (void)writer;
    for (size_t i = 0; i < count; i++) {
        *to++ = 3;
        to = put_bytes(to, &triangles[i], sizeof *triangles);
    }
    return to;
}

static bool write_ply(const MeshWriter *writer, Error *err)
{
    const char *real = is_offset(writer->file) ? "double" : "float";
    return output_print(writer->out, err,
                        "ply\nformat binary_little_endian 1.0\ncomment Made by Impasto\n"
                        "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
                        "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                        "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                        writer->mesh->vertex_count, real, real, real, writer->mesh->triangle_count)
           && write_vertices(writer, ply_vertices, sizeof(Point) + 3, err)
           && write_triangles(writer, ply_faces, 1 + sizeof(Triangle), err);
}

typedef struct __attribute__((packed)) Facet {
    vec3 normal, corners[3];
    uint16_t attribute;
} Facet;

/* The normal is that of the corners as they are written, which is what checkers compare it with. */
static char *stl_facets(char *to, const Triangle *triangles, size_t count, const MeshWriter *writer)
{
    const Affine map = writer->file->map;
    const Vertex *vertices = writer->mesh->vertices;
    Facet *facet = (Facet *)to;
    for (const Triangle *triangle = triangles; triangle < triangles + count; triangle++, facet++) {
        vec3 corners[3];
        UNROLL
        for (int i = 0; i < 3; i++)
            facet->corners[i] = corners[i] = point_narrow(
                affine_apply(&map, point_from(vertices[triangle->corners[i]].position)));
        const Point area = point_cross(point_from(sub3(corners[1], corners[0])),
                                       point_from(sub3(corners[2], corners[0])));
        facet->normal = point_narrow(point_scale(area, 1 / (point_length(area) + DBL_MIN)));
        facet->attribute = 0;
    }
    return (char *)facet;
}

static bool write_stl(const MeshWriter *writer, Error *err)
{
    const struct {
        char title[80]; /* one that began with "solid" would be taken for a text STL's */
        uint32_t count;
    } header = {"Made by Impasto", (uint32_t)writer->mesh->triangle_count};
    return output_write(writer->out, &header, sizeof header, err)
           && write_triangles(writer, stl_facets, sizeof(Facet), err);
}

bool mesh_file_write(Output *out, const MeshFile *file, const Mesh *mesh, Error *err)
{
    static bool (*const writers[])(const MeshWriter *, Error *) = {[MESH_PLY] = write_ply,
                                                                   [MESH_STL] = write_stl,
                                                                   [MESH_OBJ] = write_obj,
                                                                   [MESH_GLB] = write_glb};
    return writers[file->format](&(MeshWriter){out, file, mesh}, err);
}
