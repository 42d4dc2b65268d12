#include "formats/mesh_records.h"

#include "base/memory.h"
#include "base/relay.h"

enum { VERTEX_RUN = 16384 };

typedef struct Job {
    const MeshWriter *writer;
    VertexEncoder *vertices;
    TriangleEncoder *triangles;
} Job;

/* One turn's memory. Its records follow its triangles, if it has any. */
typedef struct Records {
    const char *start, *end;
    Triangle triangles[];
} Records;

static bool encode_vertices(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    const Mesh *mesh = job->writer->mesh;
    const size_t first = turn * VERTEX_RUN, count = LESSER(mesh->vertex_count - first, VERTEX_RUN);
    Records *records = scratch;
    char *to = (char *)records->triangles;
    records->start = to;
    records->end = job->vertices(to, mesh->vertices + first, count, job->writer);
    return true;
}

static bool encode_triangles(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    Records *records = scratch;
    const size_t count = mesh_part(records->triangles, job->writer->mesh, turn);
    char *to = (char *)(records->triangles + count);
    records->start = to;
    records->end = job->triangles(to, records->triangles, count, job->writer);
    return true;
}

static bool send(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    const Job *job = context;
    const Records *records = scratch;
    return output_write(job->writer->out, records->start, (size_t)(records->end - records->start),
                        err);
}

bool write_vertices(const MeshWriter *writer, VertexEncoder *encode, size_t size, Error *err)
{
    Job job = {writer, .vertices = encode};
    return relay_run(&(Relay){&job, DIVIDE_UP(writer->mesh->vertex_count, VERTEX_RUN),
                              sizeof(Records) + VERTEX_RUN * size, .work = encode_vertices,
                              .deliver = send},
                     err);
}

bool write_triangles(const MeshWriter *writer, TriangleEncoder *encode, size_t size, Error *err)
{
    const Mesh *mesh = writer->mesh;
    Job job = {writer, .triangles = encode};
    return relay_run(&(Relay){&job, mesh->part_count,
                              sizeof(Records) + mesh->largest_part * (sizeof(Triangle) + size),
                              .work = encode_triangles, .deliver = send},
                     err);
}
