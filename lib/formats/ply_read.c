/* What a PLY's elements mean, and reading them in turn. */
#include <ctype.h>
#include <inttypes.h>

#include "base/words.h"
#include "formats/gaussian.h"
#include "formats/ply_mesh.h"

/* Finds the element that holds the points. */
static bool find_points(PlyElement **points, Ply *ply, Error *err)
{
    for (PlyElement *e = ply->elements; e < ply->elements + ply->element_count; e++) {
        if (words_find("vertex|vertices|point|points", e->name) < 0)
            continue;
        if (*points)
            return fail(err, "%s: the header has two elements of points; keep one", ply->in->name);
        *points = e;
    }
    if (!*points)
        return fail(err, "%s: the header has no 'element vertex'; give a PLY of points",
                    ply->in->name);
    return (*points)->count <= POINTS_LIMIT
           || fail(err, "%s: %" PRIu64 " points pass the limit of %d; split or thin the cloud",
                   ply->in->name, (*points)->count, POINTS_LIMIT);
}

/* The property with the likeliest of a field's names, or NULL. */
static PlyProperty *property_for(const PlyElement *points, Field field)
{
    PlyProperty *best = NULL;
    int best_rank = INT_MAX, rank = 0;
    for (size_t i = 0; i < points->property_count; i++) {
        PlyProperty *property = &points->properties[i];
        if (!property->length_type.size && field_named(&rank, property->name) == field
            && rank < best_rank) {
            best = property;
            best_rank = rank;
        }
    }
    return best;
}

void ply_assign(Cloud *cloud, const Ply *ply, const PlyElement *element, Field first, Field last)
{
    for (Field field = first; field <= last; field++) {
        PlyProperty *property = property_for(element, field);
        if (property) {
            property->column = (int)field;
            cloud->storage[field] = ply_storage(ply, property);
        }
    }
}

static bool assign_fields(Cloud *cloud, PlyElement *points, const Ply *ply, Error *err)
{
    ply_assign(cloud, ply, points, FIELD_X, ply_faces(ply) ? FIELD_ALPHA : FIELD_COUNT - 1);
    for (Field field = FIELD_X; field <= FIELD_Z; field++)
        if (!cloud->storage[field])
            return fail(err, "%s: the %s has no property %c; name the coordinates x, y and z",
                        ply->in->name, points->name, "xyz"[field]);
    points->sink = cloud_sink(cloud);
    return true;
}

bool ply_cut_short(const Ply *ply, const PlyElement *element, uint64_t rows, uint64_t size,
                   Error *err)
{
    return fail(err,
                "%s: cut short at byte %" PRIu64 ", with %" PRIu64 " of the %" PRIu64 " %s rows "
                "that its header gives; make it again, and check that what wrote it succeeded",
                ply->in->name, size, rows, element->count, element->name);
}

/* More data means that the header lied, and that what was read may be only part of the cloud. */
static bool check_end(const Ply *ply, Error *err)
{
    static const uint8_t dos_end_mark = 0x1a;
    Bytes rest = {0};
    while (input_peek(&rest, ply->in, 1, err) && rest.size > 0) {
        if (!isspace(*rest.data) && !(ply->encoding == PLY_ASCII && *rest.data == dos_end_mark))
            return fail(err,
                        "%s: more follows the last row at byte %" PRIu64 "; mend the header's "
                        "counts, and give one file at a time",
                        ply->in->name, ply->in->offset);
        input_take(ply->in, 1);
    }
    return !err->failed;
}

bool ply_take_elements(Ply *ply, Error *err)
{
    for (const PlyElement *e = ply->elements; e < ply->elements + ply->element_count; e++)
        if (e->count > 0
            && !(ply->encoding == PLY_ASCII ? ply_take_text : ply_take_binary)(ply, e, err))
            return false;
    return check_end(ply, err);
}

bool ply_read(Cloud *cloud, Soup *soup, Input *in, Error *err)
{
    Ply ply;
    PlyElement *points = NULL;
    const bool ok =
        ply_open(&ply, in, err) && find_points(&points, &ply, err)
        && (gaussians_recognise(points)
                ? gaussians_read(cloud, &ply, points, err)
                : assign_fields(cloud, points, &ply, err)
                      && (ply_faces(&ply) ? ply_mesh_read(soup, cloud, &ply, points, err)
                                          : ply_take_elements(&ply, err)));
    ply_free(&ply);
    return ok;
}
