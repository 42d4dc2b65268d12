#include "stream/frames.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static bool take_number(int32_t *out, const char **text)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end = NULL;
    const long number = strtol(*text, &end, 10);
    *out = (int32_t)LESSER(number, FRAME_LIMIT + 1);
    *text = end;
    return true;
}

static bool take(char wanted, const char **text)
{
    const bool found = tolower((unsigned char)**text) == wanted;
    *text += found;
    *text += strspn(*text, " ");
    return found;
}

static bool take_run(FrameRun *run, const char **text)
{
    if (!take_number(&run->first, text))
        return false;
    run->last = run->first;
    run->step = 1;
    if (take('-', text)
        && (!take_number(&run->last, text) || (take('x', text) && !take_number(&run->step, text))))
        return false;
    return run->first <= run->last && run->step > 0;
}

bool frames_parse(FrameList *list, const char *text, Error *err)
{
    const char *rest = text;
    bool well_formed = true;
    do {
        FrameRun run = {0};
        well_formed = take_run(&run, &rest);
        if (!well_formed)
            break;
        if (run.last > FRAME_LIMIT)
            return fail(err, "'%s' passes the limit of frame %d", text, FRAME_LIMIT);
        if (list->run_count == FRAME_LIST_LIMIT)
            return fail(err, "the list passes the limit of %d parts", FRAME_LIST_LIMIT);
        run.last -= (run.last - run.first) % run.step;
        list->runs[list->run_count++] = run;
    } while (take(',', &rest));
    return (well_formed && !*rest)
           || fail(err, "'%s' is no list of frames; write 7, 1-96, 1-96x4, or several with commas",
                   text);
}

int32_t frames_next(const FrameList *list, int32_t from)
{
    int32_t next = list->run_count ? FRAME_NONE : from;
    for (const FrameRun *run = list->runs; run < list->runs + list->run_count; run++) {
        if (from <= run->last) {
            const int32_t steps = DIVIDE_UP(GREATER(from - run->first, 0), run->step);
            next = LESSER(next, run->first + steps * run->step);
        }
    }
    return next;
}

bool frames_narrow(int32_t *first, int32_t *last, const FrameList *list, const char *name,
                   Error *err)
{
    if (list->run_count == 0)
        return true;
    int32_t low = FRAME_NONE, high = 0;
    for (const FrameRun *run = list->runs; run < list->runs + list->run_count; run++) {
        low = LESSER(low, run->first);
        high = GREATER(high, run->last);
    }
    if (low < *first || high > *last)
        return fail(err, "%s: there is no frame %d; give --frames within %d-%d", name,
                    low < *first ? low : high, *first, *last);
    *first = low;
    *last = high;
    return true;
}

int32_t frames_count(const FrameList *list, int32_t first, int32_t last)
{
    int32_t count = 0;
    for (int32_t at = frames_next(list, first); at <= last; at = frames_next(list, at + 1))
        count++;
    return count;
}

/* The length of the place for a number that starts here, or zero. */
static size_t place_at(int *digits, const char *text)
{
    if (*text == '#') {
        *digits = (int)strspn(text, "#");
        return (size_t)*digits;
    }
    const size_t width = *text == '%' ? strspn(text + 1, "0123456789") : 0;
    if (*text != '%' || width > 2 || text[1 + width] != 'd')
        return 0;
    *digits = (int)strtol(text + 1, NULL, 10);
    return width + 2;
}

bool frames_name(char *out, size_t size, const char *pattern, int32_t frame)
{
    const char *place = NULL, *after = NULL;
    int digits = 0;
    for (const char *c = pattern; *c;) {
        const size_t span = place_at(&digits, c);
        if (span) {
            place = c;
            after = c + span;
        } else if (*c == '/') {
            place = NULL;
        }
        c += GREATER(span, 1);
    }
    if (place)
        snprintf(out, size, "%.*s%0*d%s", (int)(place - pattern), pattern, digits, frame, after);
    else
        snprintf(out, size, "%s", pattern);
    return place;
}
