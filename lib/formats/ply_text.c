/* The rows of an ASCII PLY: one a line, among which empty lines may lie. */
#include <inttypes.h>

#include "base/memory.h"
#include "formats/ply.h"
#include "formats/rows.h"

enum { ROUND_ROWS = 1 << 17, QUOTED = 40 };

typedef struct Row {
    Span text;
    uint64_t line;
} Row;

/* Rows that are shared among threads. */
typedef struct Round {
    const Ply *ply;
    const PlyElement *element;
    Row *rows;
    size_t count;
} Round;

static bool fits(double number, PlyType type)
{
    if (type.is_real)
        return true;
    const double range = 2 * (double)(UINT64_C(1) << (8 * type.size - 1));
    const double low = type.is_signed ? -range / 2 : 0;
    /* A signed byte is often declared for a colour that runs to 255. */
    return number >= low && number < range && number == floor(number);
}

static bool take_number(double *number, Row *row, PlyType type, const PlyProperty *property,
                        const Ply *ply, Error *err)
{
    Span rest = row->text;
    const bool is_number = span_take_number(number, &row->text);
    if (is_number && fits(*number, type))
        return true;
    const Span word = span_take_word(&rest);
    if (span_size(word) == 0)
        return fail(err, "%s:%" PRIu64 ": the row ends before its %s; mend the row or the header",
                    ply->in->name, row->line, property->name);
    return fail(err, "%s:%" PRIu64 ": %s is '%.*s', which %s", ply->in->name, row->line,
                property->name, (int)LESSER(span_size(word), QUOTED), word.start,
                is_number ? "its type cannot hold; mend the row or the header"
                          : "is not a number; write numbers with spaces between them");
}

/* Parses a row into place `at` of a batch. */
static bool parse_row(Batch *batch, size_t at, Row row, const Round *round, Error *err)
{
    static const PlyType any = {.is_real = true};
    const Ply *ply = round->ply;
    for (size_t i = 0; i < round->element->property_count; i++) {
        const PlyProperty *property = &round->element->properties[i];
        const bool is_list = property->length_type.size, is_used = property->column != PLY_UNUSED;
        const PlyType type = is_list   ? (PlyType){.size = property->length_type.size}
                             : is_used ? property->type
                                       : any;
        double number = 0, item = 0;
        if (!take_number(&number, &row, type, property, ply, err))
            return false;
        if (is_used)
            batch->columns[property->column][at] = number;
        for (uint64_t items = is_list ? (uint64_t)number : 0; items > 0; items--)
            if (!take_number(&item, &row, any, property, ply, err)
                || (property->list && !ply_keep(property->list, item, err)))
                return false;
    }
    return !span_has_more(&row.text)
           || fail(err,
                   "%s:%" PRIu64 ": the row has more numbers than the header gives a %s; "
                   "mend the row or the header",
                   ply->in->name, row.line, round->element->name);
}

static bool parse_batch(Batch *batch, size_t first, const Round *round, Error *err)
{
    batch->count = LESSER(round->count - first, BATCH_ROWS);
    for (size_t i = 0; i < batch->count; i++)
        if (!parse_row(batch, i, round->rows[first + i], round, err))
            return false;
    return true;
}

/* Items that are kept must be met in order. */
static bool keeps_lists(const PlyElement *element)
{
    for (size_t i = 0; i < element->property_count; i++)
        if (element->properties[i].list)
            return true;
    return false;
}

static bool parse_round(const Round *round, size_t done, Error *err)
{
    const Sink *sink = &round->element->sink;
    if (!ply_resize(round->element, done + round->count, err))
        return false;
    size_t first_bad = SIZE_MAX;
#pragma omp parallel for schedule(dynamic, 8) \
    reduction(min                             \
              : first_bad) if (!keeps_lists(round->element))
    for (size_t first = 0; first < round->count; first += BATCH_ROWS) {
        Batch batch;
        if (!parse_batch(&batch, first, round, &(Error){0}))
            first_bad = LESSER(first_bad, first);
        else if (sink->target)
            sink->put(sink->target, done + first, &batch);
    }
    /* The message is about the first bad row, whichever thread met one soonest. */
    return first_bad == SIZE_MAX || parse_batch(&(Batch){0}, first_bad, round, err);
}

/* Takes up to `wanted` rows. `*ended` says that nothing at all was left. */
static bool split_round(Round *round, bool *ended, Ply *ply, size_t wanted, Error *err)
{
    Bytes bytes = {0};
    if (!input_peek(&bytes, ply->in, PLY_LINE_LIMIT, err))
        return false;
    Span text = span_of(bytes), line = {0};
    round->count = 0;
    while (round->count < wanted && span_take_line(&line, &text, bytes.size < PLY_LINE_LIMIT)) {
        ply->line++;
        if (span_has_more(&line))
            round->rows[round->count++] = (Row){line, ply->line};
    }
    *ended = bytes.size == 0;
    input_take(ply->in, bytes.size - span_size(text));
    return *ended || span_size(text) < bytes.size
           || fail(err, "%s:%" PRIu64 ": the line passes the limit of %d bytes; check the format",
                   ply->in->name, ply->line + 1, PLY_LINE_LIMIT);
}

bool ply_take_text(Ply *ply, const PlyElement *element, Error *err)
{
    Round round = {ply, element, memory_array(ROUND_ROWS, sizeof(Row), err), 0};
    bool ok = round.rows, ended = false;
    for (uint64_t done = 0; ok && element->property_count > 0 && done < element->count;
         done += round.count)
        ok = split_round(&round, &ended, ply, LESSER(ROUND_ROWS, element->count - done), err)
             && (ended ? ply_cut_short(ply, element, done, ply->in->offset, err)
                       : parse_round(&round, done, err));
    free(round.rows);
    return ok;
}
