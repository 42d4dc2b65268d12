#include "formats/ply_write.h"

#include "base/affine.h"
#include "base/memory.h"

enum { BLOCK_ROWS = 16384 };

/* What follows the position in each row. */
typedef struct __attribute__((packed)) RowTail {
    vec3 normal;
    uint32_t colour;
    float radius;
    uint8_t gloss, metal;
    float glow;
} RowTail;

static const char tail_properties[] = "property float nx\n"
                                      "property float ny\n"
                                      "property float nz\n"
                                      "property uchar red\n"
                                      "property uchar green\n"
                                      "property uchar blue\n"
                                      "property uchar alpha\n"
                                      "property float radius\n"
                                      "property uchar gloss\n"
                                      "property uchar metal\n"
                                      "property float glow\n";

static Point position_of(const Splat *splat, const StreamHead *head)
{
    return point_add(point_from(splat->position),
                     (Point){head->origin[0], head->origin[1], head->origin[2]});
}

static bool needs_doubles(const Points *points, const StreamHead *head)
{
    if (head->origin[0] == 0 && head->origin[1] == 0 && head->origin[2] == 0)
        return false;
    for (size_t i = 0; i < points->count; i++) {
        const Point p = position_of(&points->splats[i], head);
        if ((float)p.x != p.x || (float)p.y != p.y || (float)p.z != p.z)
            return true;
    }
    return false;
}

static uint8_t *encode_row(uint8_t *row, const Splat *splat, const StreamHead *head, bool doubles)
{
    const Point wide = position_of(splat, head);
    const vec3 narrow = point_narrow(wide);
    const RowTail tail = {
        .normal = normal_unpack(splat->normal),
        .colour = splat->material.colour,
        .radius = shape_radius(splat->shape) * (float)head->voxel,
        .gloss = (uint8_t)splat->material.finish,
        .metal = (uint8_t)(splat->material.finish >> 8),
        .glow = material_glow(splat->material),
    };
    row = doubles ? mempcpy(row, &wide, sizeof wide) : mempcpy(row, &narrow, sizeof narrow);
    return mempcpy(row, &tail, sizeof tail);
}

static void write_rows(Output *out, const Points *points, const StreamHead *head, bool doubles,
                       Error *err)
{
#pragma omp parallel if (points->count > BLOCK_ROWS)
    {
        uint8_t *block = memory_array(BLOCK_ROWS, sizeof(Point) + sizeof(RowTail), err);
#pragma omp for ordered schedule(dynamic)
        for (size_t first = 0; first < points->count; first += BLOCK_ROWS) {
            const size_t last = err->failed ? first : LESSER(first + BLOCK_ROWS, points->count);
            uint8_t *end = block;
            for (size_t i = first; i < last; i++)
                end = encode_row(end, &points->splats[i], head, doubles);
#pragma omp ordered
            if (!err->failed)
                output_write(out, block, (size_t)(end - block), err);
        }
        free(block);
    }
}

bool ply_write(Output *out, const Points *points, const StreamHead *head, Error *err)
{
    const bool doubles = needs_doubles(points, head);
    const char *real = doubles ? "double" : "float";
    if (output_print(out, err,
                     "ply\nformat binary_little_endian 1.0\ncomment Made by Impasto\n"
                     "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
                     "%send_header\n",
                     points->count, real, real, real, tail_properties))
        write_rows(out, points, head, doubles, err);
    return !err->failed;
}
