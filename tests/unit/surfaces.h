/* Points on simple solids, and the stages that cluster and quantise them, all in memory. */
#pragma once

#include "cluster/cluster.h"
#include "files.h"
#include "splat/cut.h"
#include "vq/vq.h"

/* Solids are measured in voxels; streams hold them at this scale. */
#define VOXEL 0.01f

typedef float Solid(vec3 p);
typedef Material Paint(vec3 p);

static inline float ball(vec3 p)
{
    return length(p) - 30;
}

static inline float lumpy_ball(vec3 p)
{
    return length(p) - 30 + 2 * sinf(p.x / 4) * sinf(p.y / 5) * sinf(p.z / 4.5f);
}

static inline float cuboid(vec3 p, vec3 half)
{
    const vec3 q = sub3(vec3(absf(p.x), absf(p.y), absf(p.z)), half);
    return length(max3(q, vec3(0, 0, 0))) + minf(maxf(q.x, maxf(q.y, q.z)), 0);
}

static inline float brick(vec3 p)
{
    return cuboid(p, vec3(27.3f, 20.1f, 23.7f));
}

static inline float hollow_brick(vec3 p)
{
    return absf(brick(p)) - 1;
}

static inline float plate(vec3 p)
{
    return cuboid(p, vec3(30, 30, 1));
}

static inline float wire(vec3 p)
{
    return length(vec3(p.x - clampf(p.x, -40, 40), p.y, p.z)) - 1.2f;
}

static inline Material terracotta(vec3 p)
{
    (void)p;
    return material_pack(vec3(0.8f, 0.4f, 0.27f), 1, 0.3f, 0, 0);
}

static inline vec3 solid_normal(Solid *solid, vec3 p)
{
    const float h = 0.02f;
    const vec3 slope = {solid(add3(p, vec3(h, 0, 0))) - solid(sub3(p, vec3(h, 0, 0))),
                        solid(add3(p, vec3(0, h, 0))) - solid(sub3(p, vec3(0, h, 0))),
                        solid(add3(p, vec3(0, 0, h))) - solid(sub3(p, vec3(0, 0, h)))};
    return length(slope) > 1e-6f ? normalize(slope) : vec3(0, 0, 1);
}

static inline void points_add(Points *points, Splat splat)
{
    Error err = {0};
    assert_ok(RESERVE(points->splats, points->capacity, points->count + 1, &err));
    points->splats[points->count++] = splat;
}

/* A splat for each voxel that the surface crosses, on a grid that the seed turns and shifts. */
static inline Points sample_solid(Solid *solid, Paint *paint, uint32_t seed)
{
    enum { SIDE = 96 };
    Random random = {seed};
    const vec3 z = random_direction(&random), shift = random_direction(&random);
    const Axes grid = {tangents_of(z).u, tangents_of(z).v, z};
    Points points = {0};
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int cell[3] = {i % SIDE - SIDE / 2, i / SIDE % SIDE - SIDE / 2,
                             i / SIDE / SIDE - SIDE / 2};
        vec3 p =
            axes_apply(grid, add3(shift, vec3((float)cell[0], (float)cell[1], (float)cell[2])));
        const float distance = absf(solid(p));
        if (distance > 1)
            continue;
        vec3 n = solid_normal(solid, p);
        if (distance > (absf(dot(n, grid.x)) + absf(dot(n, grid.y)) + absf(dot(n, grid.z))) / 2)
            continue;
        for (int step = 0; step < 2; step++)
            p = sub3(p, scale3(n, solid(p)));
        points_add(&points, (Splat){scale3(p, VOXEL), normal_pack(n), paint(p),
                                    shape_pack(SPLAT_RADIUS, false)});
    }
    return points;
}

/* A sheet whose spacing runs from a third of a voxel to twenty, with noise, normals of either sign,
 * stray points and duplicates. */
static inline Points sample_scan(size_t count, uint32_t seed)
{
    Random random = {seed};
    Points points = {0};
    while (points.count < count) {
        const float range = 10 * expf(random_between(&random, 0, 4)),
                    turn = random_between(&random, 0, 2 * PI);
        vec3 p = vec3(range * cosf(turn), random_between(&random, 0, 0.2f), range * sinf(turn));
        const float spacing = range * sqrtf(8 * PI / (float)count);
        const vec3 up = add3(vec3(0, random_next(&random) & 1 ? 1 : -1, 0),
                             scale3(random_direction(&random), 0.2f));
        if (points.count % 500 == 0)
            p = scale3(random_direction(&random), 3000);
        const Material noise = {random_next(&random) | 0xff000000u, 0};
        const Splat splat = {scale3(p, VOXEL), normal_pack(up), noise,
                             shape_pack(1.5f * spacing, true)};
        for (int copies = points.count == 77 ? 600 : 1; copies > 0; copies--)
            points_add(&points, splat);
    }
    return points;
}

/* A stream in memory, open at its start. It points into itself. */
typedef struct Source {
    Input input;
    StreamReader reader;
} Source;

static inline StreamReader *source_open(Source *source, Blob blob)
{
    Error err = {0};
    source->input = memory_input(blob.data, blob.size);
    assert_ok(stream_open(&source->reader, &source->input, STREAM_SPLATS, NULL, &err));
    return &source->reader;
}

static inline StreamReader *source_frame(Source *source, Blob blob)
{
    Error err = {0};
    assert_ok(stream_next_frame(source_open(source, blob), &err));
    return &source->reader;
}

static inline void source_close(Source *source)
{
    stream_reader_free(&source->reader);
    input_close(&source->input);
}

/* A stream on its way into memory. It points into itself. */
typedef struct Sink {
    Output output;
    StreamWriter writer;
} Sink;

static inline StreamWriter *sink_open(Sink *sink, StreamKind kind, Codec codec)
{
    Error err = {0};
    const StreamHead head = {.kind = kind, .first = 1, .last = 1, .fps = 24, .voxel = VOXEL};
    sink->output = memory_output();
    sink->writer = (StreamWriter){.output = &sink->output, .codec = codec, .command = "test"};
    assert_ok(stream_begin(&sink->writer, &head, NULL, &err));
    return &sink->writer;
}

static inline Blob sink_close(Sink *sink)
{
    Error err = {0};
    assert_ok(stream_end(&sink->writer, &err));
    stream_writer_free(&sink->writer);
    return blob_from(&sink->output);
}

static inline Blob points_blob(const Points *points)
{
    Error err = {0};
    Sink sink;
    StreamWriter *writer = sink_open(&sink, STREAM_POINTS, CODEC_NONE);
    assert_ok(stream_frame(writer, 1, &err)
              && points_write(writer, points->splats, points->count, &err));
    return sink_close(&sink);
}

/* Runs the stage that makes `kind`. */
static inline Blob run_stage(Blob in, StreamKind kind, Codec codec)
{
    Error err = {0};
    Report report = {0};
    Source source;
    Sink sink;
    assert_ok((kind == STREAM_MODEL ? vq_stream : cluster_stream)(
        sink_open(&sink, kind, codec), source_open(&source, in), &report, &err));
    source_close(&source);
    return sink_close(&sink);
}

/* Points, with the streams made from them. */
typedef struct Built {
    Points points;
    Blob clusters, model;
} Built;

/* Takes over the points. */
static inline Built build(Points points)
{
    const Blob blob = points_blob(&points);
    Built built = {points, run_stage(blob, STREAM_CLUSTERS, CODEC_NONE), {0}};
    built.model = run_stage(built.clusters, STREAM_MODEL, CODEC_NONE);
    free(blob.data);
    return built;
}

static inline void built_free(Built *built)
{
    points_free(&built->points);
    free(built->clusters.data);
    free(built->model.data);
}

static inline Points cut_of(Blob blob, int lod)
{
    Error err = {0};
    Source source;
    Points points = {0};
    assert_ok(cut_read(&points, source_frame(&source, blob), lod, &err));
    source_close(&source);
    return points;
}

static inline Model model_of(Blob blob)
{
    Error err = {0};
    Source source;
    Model model = {0};
    assert_ok(vq_read(&model, source_frame(&source, blob), &err));
    source_close(&source);
    return model;
}

static inline vec3 in_voxels(const Splat *splat)
{
    return scale3(splat->position, 1 / VOXEL);
}

static inline bool blobs_equal(Blob a, Blob b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}
