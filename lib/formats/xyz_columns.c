/* Which column of a text cloud holds what, by its name. */
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/memory.h"
#include "formats/xyz.h"

enum { TELLING_ROWS = 400, NAME_SIZE = 64, XYZ_BITS = 7 };

/* A line, read as names. */
typedef struct Header {
    Span text;
    uint64_t line;
    size_t count, known;
    size_t columns[FIELD_COUNT];
    uint32_t found, doubled; /* a bit for each field */
    bool is_gaussian;
    Span unknown; /* the first name that is neither a field's nor a blank */
} Header;

static Header header_of(Span text, uint64_t line, char separator)
{
    Header header = {text, .line = line};
    int ranks[FIELD_COUNT] = {0}, rank = 0;
    if (line_is_comment(text))
        while (text.start < text.end && strchr(" #/%!", *text.start))
            text.start++;
    Cells cells = {text, {separator, MARK_EITHER}, false};
    for (Span cell; cells_next(&cell, &cells);) {
        char name[NAME_SIZE] = "";
        memcpy(name, cell.start, LESSER(span_size(cell), sizeof name - 1));
        if (separator == ' ' && (*name == '(' || *name == '[')) /* the last one's unit */
            continue;
        const size_t column = header.count++;
        const Field field = field_named(&rank, name);
        header.is_gaussian |= strcmp(name, "f_dc_0") == 0;
        if (strcasecmp(name, "j") == 0 && header.columns[FIELD_INTENSITY] + 1 == column)
            header.found &= ~(1u << FIELD_INTENSITY); /* the i of i, j and k is none */
        if (field == FIELD_NONE) {
            if (!header.unknown.start && name[strspn(name, "_-")])
                header.unknown = cell;
            continue;
        }
        const uint32_t bit = 1u << field;
        header.known++;
        if (header.found & bit && rank >= ranks[field]) {
            header.doubled |= rank == ranks[field] ? bit : 0;
            continue;
        }
        header.found |= bit;
        header.doubled &= ~bit;
        header.columns[field] = column;
        ranks[field] = rank;
    }
    return header;
}

static bool names_position(const Header *header)
{
    return (header->found & XYZ_BITS) == XYZ_BITS;
}

/* The last line that names x, y and z; or else the last one that is surely a header. A comment
 * counts only if it has a name for each column. */
static Header find_header(const Opening *opening)
{
    Header best = {0};
    const char own = opening->dialect.separator, separators[] = {own, ',', ' '};
    Span text = opening->preamble;
    uint64_t number = 1;
    for (Span line; span_take_line(&line, &text, true); number++) {
        for (size_t i = 0; i < sizeof separators && !line_is_void(line); i++) {
            const Header header = header_of(line, number, separators[i]);
            const bool fits = header.count == opening->width, is_plain = !line_is_comment(line);
            const bool is_sure =
                names_position(&header)
                    ? fits || (is_plain && (i == 0 || header.known == header.count))
                    : fits && i == 0 && header.known > 0 && !names_position(&best);
            if (is_sure)
                best = header;
            if (is_sure && names_position(&header))
                break;
        }
    }
    return best;
}

static void apply(Columns *columns, const Header *header)
{
    for (Field field = FIELD_X; field < FIELD_COUNT; field++)
        if (header->found >> field & 1)
            columns->fields[header->columns[field]] = (uint8_t)field;
}

/* How many columns it takes to hold all the fields. */
static size_t span_of_fields(const Header *header)
{
    size_t count = 0;
    for (Field field = FIELD_X; field < FIELD_COUNT; field++)
        if (header->found >> field & 1)
            count = GREATER(count, header->columns[field] + 1);
    return count;
}

static bool name_by_user(Columns *columns, const Opening *opening, const char *names, Error *err)
{
    const Header header = header_of((Span){names, names + strlen(names)}, 0, ',');
    if (header.unknown.start)
        return fail(err,
                    "--columns: '%.*s' is unknown; give x, y, z, nx, ny, nz, red, green, blue, "
                    "intensity and so on, or _ for a column to pass over",
                    (int)span_size(header.unknown), header.unknown.start);
    if (!names_position(&header) || header.known > (size_t)__builtin_popcount(header.found))
        return fail(err, "--columns: give x, y and z, and no name twice");
    for (Field first = FIELD_NX; first <= FIELD_RED; first += 3)
        if ((header.found >> first & XYZ_BITS) % XYZ_BITS != 0)
            return fail(err, "--columns: give all three parts of a normal or a colour, or none");
    if (header.count > opening->width)
        return fail(
            err, "%s:%" PRIu64 ": the rows have %zu columns, and --columns names %zu; name fewer",
            opening->name, opening->first_line, opening->width, header.count);
    apply(columns, &header);
    return true;
}

static bool name_by_header(Columns *columns, const Opening *opening, const Header *header,
                           size_t filled, Error *err)
{
    if (header->is_gaussian)
        return fail(err, "%s:%" PRIu64 ": it is a table of Gaussian splats; save them as PLY",
                    opening->name, header->line);
    const bool is_spaced = opening->dialect.separator == ' ';
    const char *fault = !names_position(header) ? "does not name x, y and z"
                        : header->doubled       ? "has a name twice"
                        : header->count < filled || span_of_fields(header) > opening->width
                                || (is_spaced && header->count > opening->width)
                            ? "has not one name for each column"
                            : NULL;
    if (fault)
        return fail(err,
                    "%s:%" PRIu64 ": the header %s; say what the columns hold, as with "
                    "--columns _,x,y,z",
                    opening->name, header->line, fault);
    apply(columns, header);
    columns->most = GREATER(columns->most, header->count);
    return true;
}

/* Finds the columns that mostly hold numbers. The result is how many columns a row must have for
 * them; `*ends_in_words` says that text follows those. */
static size_t find_numeric(bool *numeric, bool *ends_in_words, const Opening *opening)
{
    int numbers[XYZ_COLUMN_LIMIT] = {0}, words[XYZ_COLUMN_LIMIT] = {0};
    Span text = opening->rows, row, cell;
    double number = 0;
    for (int rows = 0; rows < TELLING_ROWS && xyz_take_row(&row, &text); rows++) {
        Cells cells = {row, opening->dialect, false};
        for (size_t i = 0; i < opening->width && cells_next(&cell, &cells); i++) {
            const bool is_number = number_parse(&number, cell, opening->dialect.mark);
            numbers[i] += is_number;
            words[i] += !is_number && !cell_is_missing(cell);
        }
    }
    size_t filled = 0;
    for (size_t i = 0; i < opening->width; i++) {
        numeric[i] = numbers[i] > 0 && numbers[i] >= words[i];
        filled = numeric[i] ? i + 1 : filled;
        *ends_in_words = !numeric[i] && (*ends_in_words || words[i] > 0);
    }
    return filled;
}

/* Where commas part both cells and decimals, no cell has a point, and some that hold a fraction
 * begin with a zero, as no whole number does. */
static bool check_commas(const Opening *opening, Error *err)
{
    Span text = opening->rows, row, cell;
    bool padded = false;
    for (int rows = 0; rows < TELLING_ROWS && xyz_take_row(&row, &text); rows++) {
        if (opening->dialect.separator != ',' || memchr(row.start, '.', span_size(row)))
            return true;
        Cells cells = {row, opening->dialect, false};
        for (size_t i = 0; cells_next(&cell, &cells); i++)
            padded |= i % 2 && span_size(cell) > 1 && cell.start[0] == '0'
                      && isdigit((unsigned char)cell.start[1]);
    }
    return !padded
           || fail(err,
                   "%s:%" PRIu64 ": commas seem to part both columns and decimals; save it "
                   "with semicolons, or give --columns",
                   opening->name, opening->first_line);
}

bool xyz_find_columns(Columns *columns, const Opening *opening, const char *names, Error *err)
{
    bool numeric[XYZ_COLUMN_LIMIT], ends_in_words = false;
    const size_t filled = find_numeric(numeric, &ends_in_words, opening);
    /* Where blanks part the cells, a closing remark may be any number of them. */
    const bool is_open = ends_in_words && opening->dialect.separator == ' ';
    *columns = (Columns){.least = filled, .most = is_open ? SIZE_MAX : opening->width};
    memset(columns->fields, FIELD_NONE, sizeof columns->fields);

    const Header header = find_header(opening);
    if (header.line)
        memcpy(columns->header, header.text.start,
               LESSER(span_size(header.text), sizeof columns->header - 1));
    if (!(names ? name_by_user(columns, opening, names, err)
          : header.line
              ? name_by_header(columns, opening, &header, filled, err)
              : check_commas(opening, err) && xyz_guess_columns(columns, opening, numeric, err)))
        return false;
    for (size_t i = filled; i < opening->width; i++)
        columns->least = columns->fields[i] == FIELD_NONE ? columns->least : i + 1;
    return true;
}
