/* The rows of a text cloud. Threads take blocks of lines in turn, and parse them side by side. */
#include <inttypes.h>

#include "base/memory.h"
#include "base/relay.h"
#include "formats/xyz.h"

enum {
    BLOCK_BYTES = XYZ_LINE_LIMIT,
    BLOCK_BATCHES = BLOCK_BYTES / (sizeof ",," * BATCH_ROWS) + 1, /* for the shortest rows */
    OPENING_LIMIT = 64 << 20,
    QUOTED = 40,
};

typedef struct Reader {
    Cloud *cloud;
    Input *in;
    Opening opening;
    Columns columns;
    uint64_t line; /* the next to be delivered */
    Scan scan;
} Reader;

typedef struct Block {
    char text[BLOCK_BYTES + 1];
    size_t size; /* zero if a line is too long for it */
    bool is_parsed;
    uint64_t lines, rows;
    Batch batches[BLOCK_BATCHES];
} Block;

/* Copies as many whole lines as fit in `room` bytes, and ends them with a zero. */
static bool peek_lines(char *out, size_t *size, bool *is_all, size_t room, Input *in, Error *err)
{
    Bytes bytes = {0};
    if (!input_peek(&bytes, in, room + 1, err))
        return false;
    *is_all = bytes.size <= room;
    *size = LESSER(bytes.size, room);
    memcpy(out, bytes.data, *size);
    if (!*is_all) {
        *size -= out[*size - 1] == '\r'; /* an LF may follow */
        while (*size > 0 && out[*size - 1] != '\n' && out[*size - 1] != '\r')
            --*size;
    }
    out[*size] = 0;
    return true;
}

/* Looks at more of the file for as long as its values leave the columns in doubt. */
static bool open_table(Reader *reader, const char *names, Error *err)
{
    for (size_t room = BLOCK_BYTES;; room *= 16) {
        Error trouble = {0};
        size_t size = 0;
        char *text = memory_array(room + 1, 1, &trouble);
        Opening *opening = &reader->opening;
        *opening = (Opening){.name = reader->in->name};
        const bool ok = text
                        && peek_lines(text, &size, &opening->is_all, room, reader->in, &trouble)
                        && xyz_open(opening, span_after_mark((Span){text, text + size}), &trouble)
                        && xyz_find_columns(&reader->columns, opening, names, &trouble);
        if (ok)
            input_take(reader->in, (size_t)(opening->rows.start - text));
        free(text);
        if (ok || opening->is_all || !reader->columns.is_tied || room >= OPENING_LIMIT)
            return ok || fail(err, "%s", trouble.message);
    }
}

/* What is wrong with a row. */
typedef struct Fault {
    enum { FAULT_NONE, FAULT_NUMBER, FAULT_SHORT, FAULT_LONG, FAULT_GUESS, FAULT_SUMMARY } kind;
    size_t column;
    Span cell;
} Fault;

static Fault parse_row(Batch *batch, size_t at, Span line, const Reader *reader)
{
    const Columns *columns = &reader->columns;
    Cells cells = {line, reader->opening.dialect, false};
    Span cell = {0};
    size_t i = 0;
    for (; i < columns->least; i++) {
        const Field field = columns->fields[i];
        double *number = &batch->columns[field][at]; /* FIELD_NONE has a spare column */
        if (!cells_next_number(number, &cells)) {
            if (!cells_next(&cell, &cells))
                return (Fault){FAULT_SHORT, i, cell};
            if (i == 0 && cell_is_one_of(cell, "total|totals|total:|sum|mean|average"))
                return (Fault){FAULT_SUMMARY, i, cell};
            if (field != FIELD_NONE && !number_parse(number, cell, cells.dialect.mark)) {
                if (!cell_is_missing(cell))
                    return (Fault){FAULT_NUMBER, i, cell};
                *number = NAN;
            }
        }
        if (field >= FIELD_RED && field <= FIELD_BLUE && *number < 0 && columns->is_guessed)
            return (Fault){FAULT_GUESS, i, cell};
    }
    for (; cells_next(&cell, &cells) && !line_is_comment(cell); i++)
        if (i >= columns->most && span_size(cell) > 0)
            return (Fault){FAULT_LONG, i, cell};
    return (Fault){0};
}

static bool refuse_row(Fault fault, uint64_t line, const Reader *reader, Error *err)
{
    const char *name = reader->in->name;
    const int size = (int)LESSER(span_size(fault.cell), QUOTED);
    if (fault.kind == FAULT_NUMBER)
        return fail(err,
                    "%s:%" PRIu64 ": column %zu is '%.*s', which is not a number like those of "
                    "the other rows; mend or remove the line",
                    name, line, fault.column + 1, size, fault.cell.start);
    if (fault.kind == FAULT_SUMMARY)
        return fail(err, "%s:%" PRIu64 ": the row '%.*s' is no point; remove it", name, line, size,
                    fault.cell.start);
    if (fault.kind == FAULT_GUESS)
        return fail(err,
                    "%s:%" PRIu64 ": column %zu seemed a colour, but is below zero here; name "
                    "the columns with --columns",
                    name, line, fault.column + 1);
    return fail(err,
                "%s:%" PRIu64 ": the row has %s columns than the %zu of the others; mend or "
                "remove the line",
                name, line, fault.kind == FAULT_SHORT ? "fewer" : "more", reader->opening.width);
}

static bool end_scan(const Scan *scan, const char *name, Error *err)
{
    return !scan->line || scan->seen == scan->promised
           || fail(err,
                   "%s:%" PRIu64 ": the count is %" PRIu64 ", but %" PRIu64 " points follow; "
                   "make the file again, or mend the count",
                   name, scan->line, scan->promised, scan->seen);
}

static bool repeats_header(Span line, const Columns *columns)
{
    line = span_after_mark(line);
    const size_t size = strlen(columns->header);
    return size > 0 && size == LESSER(span_size(line), sizeof columns->header - 1)
           && memory_same(line.start, columns->header, size);
}

/* With no `scan` it works ahead of its turn: it gives up at a count, and its line numbers are
 * wrong. */
static bool parse_block(Block *block, Scan *scan, uint64_t first_line, const Reader *reader,
                        Error *err)
{
    Span text = {block->text, block->text + block->size};
    block->lines = block->rows = 0;
    for (Span line; span_take_line(&line, &text, true); block->lines++) {
        Batch *batch = &block->batches[block->rows / BATCH_ROWS];
        const size_t at = block->rows % BATCH_ROWS;
        const Fault fault = parse_row(batch, at, line, reader);
        uint64_t count = 0;
        const bool is_odd = fault.kind || isnan(batch->columns[FIELD_Y][at]) || *line.start == '#';
        if (is_odd
            && (line_is_void(line) || line_is_comment(line)
                || repeats_header(line, &reader->columns)))
            continue;
        if (is_odd && reader->opening.scan.line && line_is_count(&count, line)) {
            if (!scan || !end_scan(scan, reader->in->name, err))
                return false;
            *scan = (Scan){first_line + block->lines, count, 0};
            continue;
        }
        if (fault.kind)
            return refuse_row(fault, first_line + block->lines, reader, err);
        batch->count = at + 1;
        block->rows++;
        if (scan)
            scan->seen++;
    }
    return true;
}

static bool fetch_block(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    const Reader *reader = job;
    Block *block = scratch;
    bool is_all = false;
    if (!peek_lines(block->text, &block->size, &is_all, BLOCK_BYTES, reader->in, err))
        return false;
    input_take(reader->in, block->size);
    return block->size > 0 || !is_all;
}

static bool parse_ahead(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn, (void)err;
    Block *block = scratch;
    block->is_parsed = parse_block(block, NULL, 0, job, &(Error){0});
    return true;
}

static bool deliver_block(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Reader *reader = job;
    Block *block = scratch;
    if (block->size == 0)
        return fail(err, "%s:%" PRIu64 ": the line passes the limit of %d bytes; check the format",
                    reader->in->name, reader->line, XYZ_LINE_LIMIT);
    if (block->is_parsed)
        reader->scan.seen += block->rows;
    const size_t first = reader->cloud->points.count;
    if (!(block->is_parsed || parse_block(block, &reader->scan, reader->line, reader, err))
        || !cloud_resize(reader->cloud, first + block->rows, err))
        return false;
    for (size_t row = 0; row < block->rows; row += BATCH_ROWS)
        cloud_put(reader->cloud, first + row, &block->batches[row / BATCH_ROWS]);
    reader->line += block->lines;
    return true;
}

bool xyz_read(Cloud *cloud, Input *in, const char *names, Error *err)
{
    Reader reader = {cloud, .in = in};
    if (!open_table(&reader, names, err))
        return false;
    reader.line = reader.opening.first_line;
    reader.scan = reader.opening.scan;
    cloud->up = reader.scan.line && !*reader.columns.header ? UP_Z : UP_Y;
    for (size_t i = 0; i < reader.columns.least; i++)
        if (reader.columns.fields[i] != FIELD_NONE)
            cloud->storage[reader.columns.fields[i]] = STORAGE_DOUBLE;
    const Relay relay = {&reader,     SIZE_MAX,    sizeof(Block),
                         fetch_block, parse_ahead, .deliver = deliver_block};
    return relay_run(&relay, err) && end_scan(&reader.scan, in->name, err);
}
