/* Writing a mesh as OBJ, with sRGB colours after the positions. printf() would take most of the
 * time, so numbers are written here. */
#include "base/memory.h"
#include "formats/mesh_records.h"

enum {
    DIGITS_LIMIT = 20,
    NUMBER_BYTES = DIGITS_LIMIT + 8,
    DECIMALS_LIMIT = 15, /* with more, a number has an exponent instead */
    COLOUR_DECIMALS = 3,
};

/* At least `width` digits, which is from 1 to DIGITS_LIMIT. It may write over that many bytes. */
static inline char *put_digits(char *to, uint64_t number, int width)
{
    char digits[2 * DIGITS_LIMIT], *const end = digits + DIGITS_LIMIT, *first = end;
    memset(digits, '0', sizeof digits);
    for (; number > 0; number /= 10)
        *--first = (char)('0' + number % 10);
    first = LESSER(first, end - width);
    memcpy(to, first, DIGITS_LIMIT);
    return to + (end - first);
}

/* A space, then `units` times ten to the power of minus `decimals`. */
static inline char *put_number(char *to, int64_t units, int decimals)
{
    *to++ = ' ';
    *to = '-';
    to += units < 0;
    const uint64_t size = (uint64_t)llabs(units);
    if (decimals < 1 || decimals > DECIMALS_LIMIT) {
        to = put_digits(to, size, 1);
        to = stpcpy(to, decimals > 0 ? "e-" : "e");
        return put_digits(to, (uint64_t)abs(decimals), 1);
    }
    char *point = put_digits(to, size, decimals + 1) - decimals;
    memmove(point + 1, point, DECIMALS_LIMIT + 1);
    *point = '.';
    return point + 1 + decimals;
}

static char *obj_vertices(char *to, const Vertex *vertices, size_t count, const MeshWriter *writer)
{
    /* Enough that rounding cannot bring two vertices together. */
    const int decimals = (int)ceil(-log10(writer->file->voxel * writer->mesh->grain / 4));
    const double scale = pow(10, decimals);
    const Affine map = writer->file->map;
    for (const Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        const Point p = point_scale(affine_apply(&map, point_from(vertex->position)), scale);
        *to++ = 'v';
        to = put_number(to, llrint(p.x), decimals);
        to = put_number(to, llrint(p.y), decimals);
        to = put_number(to, llrint(p.z), decimals);
        for (int i = 0; i < 3; i++)
            to = put_number(to, (vertex->colour[i] * 1000 + 127) / 255, COLOUR_DECIMALS);
        *to++ = '\n';
    }
    return to;
}

static char *obj_faces(char *to, const Triangle *triangles, size_t count, const MeshWriter *writer)
{
    (void)writer;
    for (const Triangle *triangle = triangles; triangle < triangles + count; triangle++) {
        *to++ = 'f';
        for (int i = 0; i < 3; i++) {
            *to++ = ' ';
            to = put_digits(to, triangle->corners[i] + 1, 1);
        }
        *to++ = '\n';
    }
    return to;
}

bool write_obj(const MeshWriter *writer, Error *err)
{
    return output_print(writer->out, err, "# Made by Impasto\n")
           && write_vertices(writer, obj_vertices, 6 * NUMBER_BYTES, err)
           && write_triangles(writer, obj_faces, 3 * NUMBER_BYTES, err);
}
