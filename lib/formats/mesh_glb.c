/* Writing a mesh as binary glTF 2.0. It has no normals, which tells a viewer to keep edges sharp.
 */
#include <stdio.h>

#include "base/memory.h"
#include "formats/mesh_records.h"

enum { JSON_LIMIT = 2048 };

typedef struct GlbVertex {
    vec3 position;      /* about the node's translation */
    uint16_t colour[4]; /* in linear light; the fourth only pads */
} GlbVertex;

typedef struct GlbChunk {
    uint32_t size, tag;
} GlbChunk;

#define JSON_FORMAT                                                                    \
    "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Impasto\"},"                      \
    "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"                                        \
    "\"nodes\":[{\"mesh\":0,\"translation\":[%.17g,%.17g,%.17g]}],"                    \
    "\"meshes\":[{\"primitives\":["                                                    \
    "{\"attributes\":{\"POSITION\":0,\"COLOR_0\":1},\"indices\":2,\"material\":0}]}]," \
    "\"materials\":[{\"pbrMetallicRoughness\":{\"metallicFactor\":0}}],"               \
    "\"accessors\":["                                                                  \
    "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu,"        \
    "\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]},"                        \
    "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5123,\"normalized\":true,"  \
    "\"type\":\"VEC4\",\"count\":%zu},"                                                \
    "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}],"    \
    "\"bufferViews\":["                                                                \
    "{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":20,\"target\":34962},"            \
    "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":34963}],"          \
    "\"buffers\":[{\"byteLength\":%zu}]}"

static vec3 position_of(vec3 position, const MeshFile *file)
{
    return point_narrow(affine_turn(&file->map, point_from(position)));
}

static char *glb_vertices(char *to, const Vertex *vertices, size_t count, const MeshWriter *writer)
{
    uint16_t linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (uint16_t)quantise(srgb_to_linear((float)i / 255), UINT16_MAX);
    const MeshFile file = *writer->file;
    for (const Vertex *v = vertices; v < vertices + count; v++) {
        const GlbVertex record = {
            position_of(v->position, &file),
            {linear[v->colour[0]], linear[v->colour[1]], linear[v->colour[2]], UINT16_MAX}};
        to = put_bytes(to, &record, sizeof record);
    }
    return to;
}

static char *glb_indices(char *to, const Triangle *triangles, size_t count,
                         const MeshWriter *writer)
{
    (void)writer;
    return put_bytes(to, triangles, count * sizeof *triangles);
}

bool write_glb(const MeshWriter *writer, Error *err)
{
    const Mesh *mesh = writer->mesh;
    const size_t vertex_bytes = mesh->vertex_count * sizeof(GlbVertex);
    const size_t index_bytes = mesh->triangle_count * sizeof(Triangle);
    const size_t bytes = vertex_bytes + index_bytes;
    if (bytes > UINT32_MAX - 2 * JSON_LIMIT)
        return fail(err, "%s: the mesh passes GLB's limit of 4 GB; give --tolerance, or use PLY",
                    writer->out->name);

    const Box box = mesh_box(mesh);
    const vec3 a = position_of(box.min, writer->file), b = position_of(box.max, writer->file);
    const vec3 min = min3(a, b), max = max3(a, b);
    const Point at = writer->file->map.at;
    char json[JSON_LIMIT];
    uint32_t size = (uint32_t)snprintf(json, sizeof json, JSON_FORMAT, at.x, at.y, at.z,
                                       mesh->vertex_count, min.x, min.y, min.z, max.x, max.y, max.z,
                                       mesh->vertex_count, 3 * mesh->triangle_count, vertex_bytes,
                                       vertex_bytes, index_bytes, bytes);
    while (size % 4 != 0)
        json[size++] = ' ';

    const struct {
        uint32_t magic, version, size;
        GlbChunk json;
    } header = {TAG('g', 'l', 'T', 'F'),
                2,
                (uint32_t)(sizeof header + size + sizeof(GlbChunk) + bytes),
                {size, TAG('J', 'S', 'O', 'N')}};
    const GlbChunk binary = {(uint32_t)bytes, TAG('B', 'I', 'N', 0)};
    return output_write(writer->out, &header, sizeof header, err)
           && output_write(writer->out, json, size, err)
           && output_write(writer->out, &binary, sizeof binary, err)
           && write_vertices(writer, glb_vertices, sizeof(GlbVertex), err)
           && write_triangles(writer, glb_indices, sizeof(Triangle), err);
}
