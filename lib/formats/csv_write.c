#include "formats/csv_write.h"

#include <stdio.h>

#include "formats/table.h"

static char *encode(char *out, int digits, Point p, const RowTail *tail)
{
    const uint colour = tail->colour;
    return out
           + snprintf(out, ROW_BYTES, "%.*g,%.*g,%.*g,%.6g,%.6g,%.6g,%u,%u,%u,%u,%.5g,%u,%u,%.5g\n",
                      digits, p.x, digits, p.y, digits, p.z, tail->normal.x, tail->normal.y,
                      tail->normal.z, bits_of(colour, 0, 8), bits_of(colour, 8, 8),
                      bits_of(colour, 16, 8), bits_of(colour, 24, 8), tail->radius, tail->gloss,
                      tail->metal, tail->glow);
}

static char *encode_floats(char *out, Point position, const RowTail *tail)
{
    return encode(out, 9, position, tail);
}

static char *encode_doubles(char *out, Point position, const RowTail *tail)
{
    return encode(out, 17, position, tail);
}

bool csv_write(Output *out, const Points *points, const StreamHead *head, Error *err)
{
    return output_print(out, err, "x,y,z,nx,ny,nz,red,green,blue,alpha,radius,gloss,metal,glow\n")
           && table_write(out, points, head,
                          table_needs_doubles(points, head) ? encode_doubles : encode_floats, err);
}
