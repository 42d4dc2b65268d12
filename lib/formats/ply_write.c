#include "formats/ply_write.h"

#include "formats/table.h"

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

static char *encode_doubles(char *out, const TableRow *row)
{
    return mempcpy(mempcpy(out, &row->position, sizeof row->position), &row->tail,
                   sizeof row->tail);
}

static char *encode_floats(char *out, const TableRow *row)
{
    const vec3 narrow = point_narrow(row->position);
    return mempcpy(mempcpy(out, &narrow, sizeof narrow), &row->tail, sizeof row->tail);
}

bool ply_write(Output *out, const Points *points, const StreamHead *head, Error *err)
{
    const bool doubles = table_needs_doubles(points, head);
    const char *real = doubles ? "double" : "float";
    return output_print(out, err,
                        "ply\nformat binary_little_endian 1.0\ncomment Made by Impasto\n"
                        "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
                        "%send_header\n",
                        points->count, real, real, real, tail_properties)
           && table_write(out, points, head, doubles ? encode_doubles : encode_floats, err);
}
