/* What unnamed columns hold. The position comes first, perhaps after a row's number; then each
 * usual order of normal, colour and intensity is weighed against the values. */
#include <inttypes.h>

#include "base/memory.h"
#include "formats/xyz.h"

enum { MOST_COLUMNS = 11, IMPOSSIBLE = 0, POSSIBLE, LIKELY };
enum { TELLING_RISE = 8 }; /* rows, over which a column does not go on rising by chance */

/* Seconds since 1970, or of GPS time, are more than this; no map has so many metres. */
static const double LEAST_DATE = 1e8;

/* What one column's finite values have been. */
typedef struct Evidence {
    double least, most, last, last_step;
    bool has_fractions, breaks_count; /* the second: some value is not the last plus one */
    bool stands_still;                /* some value is the last again */
    bool falls;
    size_t even_steps;    /* from one row to the next, that are like the step before */
    size_t units, others; /* vectors that start here, by their length; zero is neither */
} Evidence;

static void note_row(Evidence *seen, const double *values, size_t count, bool is_first)
{
    for (size_t i = 0; i < count; i++) {
        const double *v = values + i;
        seen[i].breaks_count |= !is_first && *v != seen[i].last + 1;
        seen[i].stands_still |= !is_first && *v == seen[i].last;
        const double step = is_first ? 0 : *v - seen[i].last;
        seen[i].falls |= step < 0;
        seen[i].even_steps += fabs(step - seen[i].last_step) <= fabs(step) / 100;
        seen[i].last_step = step;
        seen[i].last = *v;
        if (!isfinite(*v))
            continue;
        seen[i].least = fmin(seen[i].least, *v);
        seen[i].most = fmax(seen[i].most, *v);
        seen[i].has_fractions |= *v != floor(*v);
        const double square = i + 2 < count ? v[0] * v[0] + v[1] * v[1] + v[2] * v[2] : 0;
        if (square > 0)
            ++*(fabs(square - 1) < 0.03 ? &seen[i].units : &seen[i].others);
    }
}

/* Returns how many rows it saw. */
static size_t gather(Evidence *seen, const size_t *places, size_t count, const Opening *opening)
{
    for (size_t i = 0; i < count; i++)
        seen[i] = (Evidence){.least = INFINITY, .most = -INFINITY};
    Span text = opening->rows, cell;
    size_t rows = 0;
    for (Span row; xyz_take_row(&row, &text);) {
        Cells cells = {row, opening->dialect, false};
        double values[MOST_COLUMNS];
        size_t got = 0;
        for (size_t column = 0; got < count; column++) {
            if (!cells_next_number(&values[got], &cells)) {
                if (!cells_next(&cell, &cells))
                    break;
                if (!number_parse(&values[got], cell, opening->dialect.mark))
                    values[got] = NAN;
            }
            got += column == places[got];
        }
        if (got == count)
            note_row(seen, values, count, rows++ == 0);
    }
    return rows;
}

/* Whether the first of four columns or more holds each point's number. If it counts, it may still
 * be x along the first line of a grid, but then y stands still. If it skips, as when points were
 * deleted, it is told by the fractions of all three that follow. */
static bool names_rows(const Evidence *seen)
{
    if (seen->has_fractions || seen->stands_still || seen->least < 0)
        return false;
    return seen->breaks_count
               ? seen[1].has_fractions && seen[2].has_fractions && seen[3].has_fractions
               : seen[1].breaks_count && seen[1].least < seen[1].most;
}

/* Whether the first of four columns or more may as well be a time as x: it is as large as a date,
 * or it never falls. The x of a grid need not fall either, but then y goes in even steps. */
static bool may_tell_time(const Evidence *seen, size_t rows)
{
    if (seen->least >= LEAST_DATE && fmax(seen[1].most, -seen[1].least) < LEAST_DATE)
        return true;
    return rows >= TELLING_RISE && !seen->falls && seen->least >= 0 && seen->least < seen->most
           && 2 * seen[1].even_steps < rows && seen[3].has_fractions == seen[1].has_fractions;
}

static Evidence of_three(const Evidence *seen)
{
    Evidence all = *seen;
    for (int i = 1; i < 3; i++) {
        all.least = fmin(all.least, seen[i].least);
        all.most = fmax(all.most, seen[i].most);
        all.has_fractions |= seen[i].has_fractions;
    }
    return all;
}

static int as_normal(Evidence three)
{
    if (three.others <= three.units / 20)
        return LIKELY;
    return three.least < 0 ? POSSIBLE : IMPOSSIBLE;
}

/* Colours are not all of unit length by chance, unless they are pure red, green and blue. */
static int as_colour(Evidence three)
{
    if (three.least < 0 || three.most > (three.has_fractions ? 1.01 : 0xffff))
        return IMPOSSIBLE;
    return three.most > 0xff || (three.has_fractions && as_normal(three) == LIKELY) ? POSSIBLE
                                                                                    : LIKELY;
}

/* A PTS has it first. Last, and always full, it is an alpha that says nothing. */
static int as_intensity(const Evidence *one, const char *group, bool is_first, bool is_pts)
{
    const bool is_full = one->least == one->most && (one->most == 1 || one->most == 0xff);
    return (is_first ? is_pts : is_full && group[-1] == 'c') ? 2 * LIKELY : POSSIBLE;
}

/* A layout has a letter for each normal, colour or intensity after the position. */
static int weigh(const char *layout, const Evidence *seen, size_t count, bool is_pts)
{
    int weight = 1;
    for (const char *group = layout; *group; group++) {
        const size_t size = *group == 'i' ? 1 : 3;
        if (size > count)
            return IMPOSSIBLE;
        weight *= *group == 'n'   ? as_normal(of_three(seen))
                  : *group == 'c' ? as_colour(of_three(seen))
                                  : as_intensity(seen, group, group == layout, is_pts);
        seen += size;
        count -= size;
    }
    return count == 0 ? weight : IMPOSSIBLE;
}

/* The layout that suits the values best, and another that suits them as well. Either may be NULL.
 */
typedef struct Choice {
    const char *best, *rival;
} Choice;

static Choice choose_layout(const Evidence *seen, size_t count, bool is_pts)
{
    static const char *const layouts[] = {"",   "i",  "n",   "c",   "ic",  "ci",  "in",  "ni",
                                          "cn", "nc", "icn", "inc", "cin", "cni", "nci", "nic"};
    Choice choice = {0};
    int most = IMPOSSIBLE;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const int weight = weigh(layouts[i], seen, count, is_pts);
        if (weight == most && choice.best)
            choice.rival = layouts[i];
        if (weight > most)
            choice = (Choice){layouts[i], NULL};
        most = GREATER(weight, most);
    }
    return choice;
}

static void apply(Columns *columns, const char *layout, const size_t *places)
{
    for (Field field = FIELD_X; field <= FIELD_Z; field++)
        columns->fields[*places++] = (uint8_t)field;
    for (; *layout; layout++)
        for (int part = 0; part < (*layout == 'i' ? 1 : 3); part++)
            columns->fields[*places++] = (uint8_t)(*layout == 'i'   ? FIELD_INTENSITY
                                                   : *layout == 'n' ? FIELD_NX + part
                                                                    : FIELD_RED + part);
}

/* As --columns would have it, less the position. */
static const char *spell(char *out, const char *layout)
{
    for (char *end = out; *layout; layout++)
        end = stpcpy(end, *layout == 'i' ? ",intensity" : *layout == 'n' ? ",nx,ny,nz" : ",r,g,b");
    return out;
}

static bool unclear(const Opening *opening, size_t count, Error *err)
{
    return fail(err,
                "%s:%" PRIu64 ": it is unclear what the %zu columns of numbers hold; name them, "
                "with _ for one to pass over, as in --columns x,y,z,_,r,g,b",
                opening->name, opening->first_line, count);
}

bool xyz_guess_columns(Columns *columns, const Opening *opening, const bool *numeric, Error *err)
{
    size_t places[XYZ_COLUMN_LIMIT] = {0}, count = 0;
    for (size_t column = 0; column < opening->width; column++)
        if (numeric[column])
            places[count++] = column;
    if (count < 3 || count > MOST_COLUMNS)
        return unclear(opening, count, err);

    Evidence seen[MOST_COLUMNS];
    const size_t rows = gather(seen, places, count, opening);
    const bool is_numbered = count > 3 && rows > 2 && names_rows(seen), is_pts = opening->scan.line;
    const size_t lead = 3 + is_numbered;
    const Choice choice = choose_layout(seen + lead, count - lead, is_pts);
    if (!choice.best)
        return unclear(opening, count, err);
    const char *after_time = count > 3 && !is_numbered && !is_pts && may_tell_time(seen, rows)
                                 ? choose_layout(seen + 4, count - 4, false).best
                                 : NULL;
    columns->is_guessed = true;
    const char *other = after_time ? after_time : choice.rival;
    columns->is_tied = other;
    apply(columns, choice.best, places + is_numbered);
    const char *start = is_numbered ? "_,x,y,z" : "x,y,z";
    return !other
           || fail(err, "%s:%" PRIu64 ": %s; give --columns %s%s or --columns %s%s", opening->name,
                   opening->first_line,
                   after_time ? "the first column may be x or a timestamp"
                              : "the columns may be read in two ways",
                   start, spell((char[32]){0}, choice.best), after_time ? "_,x,y,z" : start,
                   spell((char[32]){0}, other));
}
