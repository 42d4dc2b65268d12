/* Simplifying a mesh on all threads: each of its parts as it is made, and then what is left in
 * several passes, each over regions whose borders lie elsewhere. */
#include "base/memory.h"
#include "base/relay.h"
#include "mesh/region.h"

enum { PASSES = 3, REGION_FACES = 50000 /* on average */, REGIONS_ACROSS_LIMIT = 100 };

typedef struct Simplifier {
    Mesh *mesh;
    Merging merging;
    Face *faces;
    size_t count, capacity;
} Simplifier;

typedef struct PartFaces {
    size_t count;
    Face faces[]; /* followed by as many triangles */
} PartFaces;

static bool simplify_part(void *job, void *scratch, size_t turn, Error *err)
{
    const Simplifier *s = job;
    PartFaces *part = scratch;
    Triangle *triangles = (Triangle *)(part->faces + s->mesh->largest_part);
    part->count = mesh_part(triangles, s->mesh, turn);
    for (size_t i = 0; i < part->count; i++)
        part->faces[i] = (Face){.triangle = triangles[i]};
    return region_simplify(part->faces, &part->count, &s->merging, err);
}

static bool keep_part(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Simplifier *s = job;
    const PartFaces *part = scratch;
    if (!RESERVE(s->faces, s->capacity, s->count + part->count + 1, err))
        return false;
    memcpy(s->faces + s->count, part->faces, part->count * sizeof *s->faces);
    s->count += part->count;
    return true;
}

/* Cubes that cover the mesh's box. */
typedef struct Regions {
    vec3 corner;
    float per_voxel;
    uint32_t across, count;
} Regions;

static Regions regions_for(const Simplifier *s, Box box, int pass)
{
    if (s->count <= 2 * REGION_FACES)
        return (Regions){.across = 1, .count = 1};
    const vec3 size = box_size(box);
    const float cuts = minf(sqrtf((float)s->count / (4 * REGION_FACES)) + 1, REGIONS_ACROSS_LIMIT);
    const float side = maxf(size.x, maxf(size.y, size.z)) / cuts;
    const float shift = side * ((float)pass + 0.4f) / PASSES;
    const uint32_t across = (uint32_t)cuts + 2;
    return (Regions){sub3(box.min, vec3(shift, shift, shift)), 1 / side, across,
                     across * across * across};
}

static uint32_t region_of(const Regions *regions, const Vertex *vertices, const Face *face)
{
    const vec3 at = scale3(sub3(vertices[face->triangle.corners[0]].position, regions->corner),
                           regions->per_voxel);
    return (uint32_t)at.x + regions->across * ((uint32_t)at.y + regions->across * (uint32_t)at.z);
}

/* A run of sorted faces. */
typedef struct Run {
    size_t first, count;
} Run;

static bool sort_faces(Face *sorted, Run *runs, const Simplifier *s, const Regions *regions,
                       Error *err)
{
    uint32_t *places = memory_array(s->count, sizeof *places, err);
    if (!places)
        return false;
#pragma omp parallel for
    for (size_t i = 0; i < s->count; i++)
        places[i] = region_of(regions, s->mesh->vertices, &s->faces[i]);
    for (size_t i = 0; i < s->count; i++)
        runs[places[i]].count++;
    for (size_t r = 0, end = 0; r < regions->count; r++)
        runs[r].first = end += runs[r].count;
    for (size_t i = s->count; i-- > 0;)
        places[i] = (uint32_t)--runs[places[i]].first;
#pragma omp parallel for
    for (size_t i = 0; i < s->count; i++)
        sorted[places[i]] = s->faces[i];
    free(places);
    return true;
}

static bool run_pass(Simplifier *s, const Regions *regions, Error *err)
{
    Face *sorted = memory_array(s->count, sizeof *sorted, err);
    Run *runs = memory_zeroed(regions->count, sizeof *runs, err);
    if (sorted && runs && sort_faces(sorted, runs, s, regions, err)) {
        s->count = 0;
#pragma omp parallel for schedule(dynamic)
        for (size_t r = 0; r < regions->count; r++)
            region_simplify(sorted + runs[r].first, &runs[r].count, &s->merging, err);
        for (size_t r = 0; r < regions->count; s->count += runs[r++].count)
            memcpy(s->faces + s->count, sorted + runs[r].first, runs[r].count * sizeof *sorted);
    }
    free(sorted);
    free(runs);
    return !err->failed;
}

/* Gives the mesh the faces, and leaves it only their vertices. */
static bool finish(const Simplifier *s, Error *err)
{
    Mesh *mesh = s->mesh;
    uint32_t *numbers = memory_zeroed(mesh->vertex_count, sizeof *numbers, err);
    Triangle *triangles = numbers ? memory_array(s->count, sizeof *triangles, err) : NULL;
    if (triangles) {
        for (size_t i = 0; i < 3 * s->count; i++)
            numbers[s->faces[i / 3].triangle.corners[i % 3]] = 1;
        uint32_t kept = 0;
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            if (numbers[i]) {
                mesh->vertices[kept] = mesh->vertices[i];
                numbers[i] = kept++;
            }
        }
        for (size_t i = 0; i < 3 * s->count; i++)
            triangles[i / 3].corners[i % 3] = numbers[s->faces[i / 3].triangle.corners[i % 3]];
        mesh->vertex_count = kept;
        mesh_hold(mesh, triangles, s->count);
    }
    free(numbers);
    return triangles;
}

bool mesh_simplify(Mesh *mesh, float tolerance, Error *err)
{
    const Box box = mesh_box(mesh);
    float *needs = memory_zeroed(mesh->vertex_count, sizeof *needs, err);
    /* Parts take only small strides, since so much of each is near its border. */
    Simplifier s = {mesh, .merging = {mesh->vertices, needs, tolerance, tolerance / 16}};
    const size_t scratch =
        sizeof(PartFaces) + mesh->largest_part * (sizeof(Face) + sizeof(Triangle));
    bool ok = needs
              && relay_run(&(Relay){&s, mesh->part_count, scratch, .work = simplify_part,
                                    .deliver = keep_part},
                           err);
    s.merging.stride = tolerance;
    Regions regions = {0};
    for (int pass = 0; ok && pass < PASSES && regions.count != 1; pass++) {
        regions = regions_for(&s, box, pass);
        ok = run_pass(&s, &regions, err);
    }
    free(needs);
    ok = ok && finish(&s, err);
    free(s.faces);
    return ok;
}
