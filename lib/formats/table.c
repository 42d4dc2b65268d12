#include "formats/table.h"

#include "base/decimal.h"
#include "base/memory.h"

enum { BLOCK_ROWS = 8192 };

static Point position_of(const Splat *splat, const StreamHead *head)
{
    return point_add(point_from(splat->position),
                     (Point){head->origin[0], head->origin[1], head->origin[2]});
}

bool table_needs_doubles(const Points *points, const StreamHead *head)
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

static RowTail tail_of(const Splat *splat, const StreamHead *head)
{
    return (RowTail){
        .normal = normal_unpack(splat->normal),
        .colour = splat->material.colour,
        .radius = shape_radius(splat->shape) * (float)head->voxel,
        .gloss = (uint8_t)splat->material.finish,
        .metal = (uint8_t)(splat->material.finish >> 8),
        .glow = material_glow(splat->material),
    };
}

bool table_write(Output *out, const Points *points, const StreamHead *head, RowEncoder *encode,
                 Error *err)
{
    char voxel[DECIMAL_BYTES + 1] = "";
    for (int digits = 15; digits <= 17 && strtod(voxel, NULL) != head->voxel; digits++)
        *decimal_print(voxel, head->voxel, digits) = 0;
#pragma omp parallel if (points->count > BLOCK_ROWS)
    {
        char *block = memory_array(BLOCK_ROWS, ROW_BYTES, err);
#pragma omp for ordered schedule(dynamic)
        for (size_t first = 0; first < points->count; first += BLOCK_ROWS) {
            const size_t last = err->failed ? first : LESSER(first + BLOCK_ROWS, points->count);
            char *end = block;
            for (size_t i = first; i < last; i++) {
                const Splat *splat = &points->splats[i];
                end = encode(end, &(TableRow){position_of(splat, head), tail_of(splat, head),
                                              splat->shape & SPLAT_TWO_SIDED ? 2 : 1, voxel});
            }
#pragma omp ordered
            if (!err->failed)
                output_write(out, block, (size_t)(end - block), err);
        }
        free(block);
    }
    return !err->failed;
}
