/* The rows of a binary PLY. */
#include <inttypes.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "formats/ply.h"

enum { ROUND_BYTES = 4 << 20 /* read at a time, and shared among threads */ };

/* `size` is a constant wherever this is inlined, which leaves a load and a conversion. */
static inline double decode(const uint8_t *bytes, PlyType type, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    const size_t spare = 64 - 8 * size;
    if (big_endian)
        bits = __builtin_bswap64(bits) >> spare;
    if (type.is_real && size == sizeof(float))
        return uintBitsToFloat((uint32_t)bits);
    if (type.is_real && size == sizeof(double)) {
        double real = 0;
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    return type.is_signed ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
}

static void decode_column(double *out, const uint8_t *bytes, size_t stride, size_t count,
                          PlyType type, bool big_endian)
{
#define DECODE_ALL(...)                \
    for (size_t i = 0; i < count; i++) \
    out[i] = decode(bytes + i * stride, __VA_ARGS__)

    if (type.size == 1 && !type.is_signed)
        DECODE_ALL((PlyType){0}, 1, false);
    else if (type.size == 4 && type.is_real && !big_endian)
        DECODE_ALL((PlyType){.is_real = true}, 4, false);
    else if (type.size == 1)
        DECODE_ALL(type, 1, false);
    else if (type.size == 2)
        DECODE_ALL(type, 2, big_endian);
    else if (type.size == 4)
        DECODE_ALL(type, 4, big_endian);
    else
        DECODE_ALL(type, 8, big_endian);
#undef DECODE_ALL
}

/* The bytes of a row, if its lists are empty. */
static size_t least_row_size(const PlyElement *element)
{
    size_t size = 0;
    for (size_t i = 0; i < element->property_count; i++)
        size += ply_leading_type(&element->properties[i]).size;
    return size;
}

static bool has_list(const PlyElement *element)
{
    for (size_t i = 0; i < element->property_count; i++)
        if (element->properties[i].length_type.size)
            return true;
    return false;
}

/* Adds rows after the `done` ones. Their lists, if any, hold only their lengths. */
static bool add_rows(const Ply *ply, const PlyElement *element, size_t done, const uint8_t *rows,
                     size_t count, Error *err)
{
    const size_t stride = least_row_size(element);
    if (!ply_resize(element, done + count, err))
        return false;
#pragma omp parallel for schedule(dynamic, 64) if (count > 64 * BATCH_ROWS)
    for (size_t first = 0; first < count; first += BATCH_ROWS) {
        Batch batch;
        batch.count = LESSER(count - first, BATCH_ROWS);
        const uint8_t *bytes = rows + first * stride;
        for (size_t i = 0; i < element->property_count; i++) {
            const PlyProperty *property = &element->properties[i];
            if (property->column != PLY_UNUSED)
                decode_column(batch.columns[property->column], bytes, stride, batch.count,
                              ply_leading_type(property), ply->encoding == PLY_BIG_ENDIAN);
            bytes += ply_leading_type(property).size;
        }
        element->sink.put(element->sink.target, done + first, &batch);
    }
    return true;
}

/* Takes `size` bytes, or all that are left. False if that was fewer. */
static bool skip(Input *in, uint64_t size, Error *err)
{
    for (Bytes bytes = {0}; size > 0; size -= LESSER(size, bytes.size)) {
        if (!input_peek(&bytes, in, 1, err) || bytes.size == 0)
            return false;
        input_take(in, LESSER(size, bytes.size));
    }
    return true;
}

/* Takes a list's items, and keeps them. False at the end of the input too. */
static bool keep_items(const PlyProperty *property, uint64_t count, const Ply *ply, Error *err)
{
    const PlyType type = property->type;
    const bool big_endian = ply->encoding == PLY_BIG_ENDIAN;
    for (Bytes bytes = {0}; count > 0;) {
        const size_t run = LESSER(count, BATCH_ROWS);
        if (!input_peek(&bytes, ply->in, run * type.size, err) || bytes.size < run * type.size)
            return skip(ply->in, run * type.size, err);
        double items[BATCH_ROWS];
        decode_column(items, bytes.data, type.size, run, type, big_endian);
        for (size_t i = 0; i < run; i++)
            if (!ply_keep(property->list, items[i], err))
                return false;
        input_take(ply->in, run * type.size);
        count -= run;
    }
    return true;
}

/* Copies one row without the items of its lists. False at the end of the input too. */
static bool squeeze_row(uint8_t *out, const Ply *ply, const PlyElement *element, Error *err)
{
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &element->properties[i];
        const PlyType type = ply_leading_type(property);
        Bytes bytes = {0};
        if (!input_peek(&bytes, ply->in, type.size, err) || bytes.size < type.size)
            return false;
        out = mempcpy(out, bytes.data, type.size);
        const double items = property->length_type.size ? decode(bytes.data, type, type.size,
                                                                 ply->encoding == PLY_BIG_ENDIAN)
                                                        : 0;
        if (items < 0 || items > UINT32_MAX)
            return fail(err, "%s: a list has %.0f items at byte %" PRIu64 "; make the file again",
                        ply->in->name, items, ply->in->offset);
        input_take(ply->in, type.size);
        if (!(property->list ? keep_items(property, (uint64_t)items, ply, err)
                             : skip(ply->in, (uint64_t)items * property->type.size, err)))
            return false;
    }
    return true;
}

/* Takes up to `wanted` rows, and shows them. If the element has lists, they go to `squeezed`. */
static size_t take_rows(const uint8_t **rows, uint8_t *squeezed, size_t wanted, const Ply *ply,
                        const PlyElement *element, Error *err)
{
    const size_t stride = least_row_size(element);
    size_t count = 0;
    Bytes bytes = {0};
    if (squeezed) {
        while (count < wanted && squeeze_row(squeezed + count * stride, ply, element, err))
            count++;
    } else if (input_peek(&bytes, ply->in, wanted * stride, err)) {
        count = LESSER(wanted, bytes.size / stride);
        input_take(ply->in, count < wanted ? bytes.size : count * stride);
    }
    *rows = squeezed ? squeezed : bytes.data;
    return count;
}

/* A file's size shows at once whether it is too short, and so how much memory it deserves. */
static bool trust_size(const Ply *ply, const PlyElement *element, size_t stride, Error *err)
{
    struct stat file;
    if (has_list(element) || !ply->in->path || fstat(ply->in->fd, &file) != 0
        || !S_ISREG(file.st_mode) || (uint64_t)file.st_size < ply->in->offset)
        return true;
    const uint64_t rows = ((uint64_t)file.st_size - ply->in->offset) / stride;
    if (rows < element->count)
        return ply_cut_short(ply, element, rows, (uint64_t)file.st_size, err);
    return ply_resize(element, element->count, err);
}

bool ply_take_binary(Ply *ply, const PlyElement *element, Error *err)
{
    const size_t stride = least_row_size(element);
    if (stride == 0)
        return true;
    const size_t round = DIVIDE_UP(ROUND_BYTES, stride);
    uint8_t *squeezed = has_list(element) ? memory_array(round, stride, err) : NULL;
    bool ok = !err->failed && trust_size(ply, element, stride, err);
    for (uint64_t done = 0; ok && done < element->count; done += round) {
        const size_t wanted = LESSER(round, element->count - done);
        const uint8_t *rows = NULL;
        const size_t count = take_rows(&rows, squeezed, wanted, ply, element, err);
        ok = count < wanted
                 ? ply_cut_short(ply, element, done + count, ply->in->offset, err)
                 : !element->sink.target || add_rows(ply, element, done, rows, count, err);
    }
    free(squeezed);
    return ok;
}
