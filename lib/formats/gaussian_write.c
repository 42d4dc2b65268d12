#include "formats/gaussian_write.h"

#include "formats/gaussian.h"
#include "formats/table.h"

/* Of its width. Viewers draw a thinner one badly from the side. */
static const float thickness = 0.1f;

/* The least opacity, and the least that shows through: both round to no byte at all. */
static const float trace = 1 / 1024.0f;

typedef struct Row {
    vec3 position, normal;
    float colour[3], opacity, scale[3];
    Quaternion turn;
} Row;

/* Takes Z to a normal, by the shortest way from +Z or, after a half turn about X, from -Z. */
static Quaternion turn_to(vec3 n)
{
    const float s = 1 / sqrtf(2 + 2 * absf(n.z));
    return n.z >= 0 ? (Quaternion){(1 + n.z) * s, {-n.y * s, n.x * s, 0}}
                    : (Quaternion){-n.y * s, {(1 - n.z) * s, 0, n.x * s}};
}

static char *encode(char *out, const TableRow *from)
{
    const RowTail *tail = &from->tail;
    const float width = logf(tail->radius / GAUSSIAN_RADIUS);
    const float opacity = clampf(byte_fraction(tail->colour, 3), trace, 1 - trace);
    Row row = {
        point_narrow(from->position),
        tail->normal,
        .opacity = logf(opacity / (1 - opacity)),
        .scale = {width, width, width + logf(thickness)},
        .turn = turn_to(tail->normal),
    };
    for (uint32_t k = 0; k < 3; k++)
        row.colour[k] = (byte_fraction(tail->colour, k) - 0.5f) / GAUSSIAN_HARMONIC;
    return mempcpy(out, &row, sizeof row);
}

/* Floats must hold the places to within a fraction of the spacing, or the model falls to stripes.
 */
static bool fits_floats(const StreamHead *head)
{
    const double far =
        fmax(fabs(head->origin[0]), fmax(fabs(head->origin[1]), fabs(head->origin[2])));
    return far * 0x1p-23 <= head->voxel / 2;
}

bool gaussians_write(Output *out, const Points *points, const StreamHead *head, Error *err)
{
    if (!fits_floats(head))
        return fail(
            err,
            "%s: Gaussians hold floats, and the splats lie past their limit, at %.0f,%.0f,%.0f; "
            "move them to zero, as with -f csv and awk",
            out->name, head->origin[0], head->origin[1], head->origin[2]);
    return output_print(out, err,
                        "ply\nformat binary_little_endian 1.0\ncomment Made by Impasto\n"
                        "element vertex %zu\n"
                        "property float x\nproperty float y\nproperty float z\n"
                        "property float nx\nproperty float ny\nproperty float nz\n"
                        "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                        "property float opacity\n"
                        "property float scale_0\nproperty float scale_1\nproperty float scale_2\n"
                        "property float rot_0\nproperty float rot_1\nproperty float rot_2\n"
                        "property float rot_3\nend_header\n",
                        points->count)
           && table_write(out, points, head, encode, err);
}
