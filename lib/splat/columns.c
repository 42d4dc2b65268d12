#include "splat/columns.h"

#include "base/memory.h"

VECTORISED void columns_unpack(Columns *out, const Splat *splats, int count, float voxel)
{
    WordColumn normals;
    for (int row = 0, i = 0; row < ROWS; row++, i = i + 1 < count ? i + 1 : 0) {
        vectors_set(&out->position, row, splats[i].position);
        normals[row] = splats[i].normal;
        out->colour[row] = splats[i].material.colour;
        out->finish[row] = splats[i].material.finish;
        out->shape[row] = splats[i].shape;
    }

    const vec3 origin = splats[0].position;
    FOR_EACH_ROW (i) {
        vectors_set(&out->position, i,
                    scale3(sub3(vectors_get(&out->position, i), origin), 1 / voxel));
        vectors_set(&out->normal, i, normal_unpack(normals[i]));
        out->radius[i] = shape_radius(out->shape[i]);
    }

    int one_sided = count;
    for (int i = 0; i < ROWS; i++)
        one_sided = LESSER(one_sided, out->shape[i] & SPLAT_TWO_SIDED ? i : ROWS);
    out->count = count;
    out->one_sided = one_sided;
    out->origin = origin;
}
