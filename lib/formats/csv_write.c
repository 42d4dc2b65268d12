#include "formats/csv_write.h"

#include "base/decimal.h"
#include "formats/table.h"

/* Digits that tell all floats apart, all doubles, all packed normals and all half floats. */
enum { FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17, NORMAL_DIGITS = 6, HALF_DIGITS = 5 };

static char *put(char *out, double number, int digits)
{
    out = decimal_print(out, number, digits);
    *out = ',';
    return out + 1;
}

static char *encode(char *out, const TableRow *row, int digits)
{
    const RowTail *tail = &row->tail;
    const Point p = row->position;
    out = put(put(put(out, p.x, digits), p.y, digits), p.z, digits);
    out = put(out, tail->normal.x, NORMAL_DIGITS);
    out = put(out, tail->normal.y, NORMAL_DIGITS);
    out = put(out, tail->normal.z, NORMAL_DIGITS);
    for (uint32_t shift = 0; shift < 32; shift += 8)
        out = put(out, bits_of(tail->colour, shift, 8), HALF_DIGITS);
    out = put(out, tail->radius, HALF_DIGITS);
    out = put(put(out, tail->gloss, HALF_DIGITS), tail->metal, HALF_DIGITS);
    out = put(put(out, tail->glow, HALF_DIGITS), row->sides, HALF_DIGITS);
    out = stpcpy(out, row->voxel);
    *out = '\n';
    return out + 1;
}

static char *encode_floats(char *out, const TableRow *row)
{
    return encode(out, row, FLOAT_DIGITS);
}

static char *encode_doubles(char *out, const TableRow *row)
{
    return encode(out, row, DOUBLE_DIGITS);
}

bool csv_write(Output *out, const Points *points, const StreamHead *head, Error *err)
{
    return output_print(out, err,
                        "x,y,z,nx,ny,nz,red,green,blue,alpha,radius,gloss,metal,glow,sides,voxel\n")
           && table_write(out, points, head,
                          table_needs_doubles(points, head) ? encode_doubles : encode_floats, err);
}
