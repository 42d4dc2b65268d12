#include "formats/fair_copy.h"

#include <ctype.h>
#include <stdio.h>

#include "base/memory.h"

enum { ORIGIN_SAMPLE = 1000, PLAIN_LENGTH = 18 };

bool fair_next(FairCopy *copy, Span *keyword, Span *line)
{
    while (!copy->err->failed && span_take_line(line, &copy->rest, true)) {
        copy->line++;
        *keyword = span_take_word(line);
        if (span_size(*keyword) > 0)
            return true;
    }
    return false;
}

bool fair_refuse(const FairCopy *copy, const char *what)
{
    return fail(copy->err, "%s:%zu: %s; check that the file is whole, and export it again",
                copy->name, copy->line, what);
}

/* assimp misreads such forms as .5 and 1,5, and whole parts that are very long. */
static bool is_plain(Span word)
{
    if (span_size(word) > PLAIN_LENGTH || !isdigit((uint8_t)word.start[*word.start == '-']))
        return false;
    for (const char *c = word.start + 1; c < word.end; c++)
        if ((*c < '0' || *c > '9') && *c != '.' && *c != '-' && *c != '+' && *c != 'e')
            return false;
    return isdigit((uint8_t)word.end[-1]);
}

bool fair_numbers(Numbers *numbers, const FairCopy *copy, Span line, size_t least)
{
    for (numbers->count = 0; span_has_more(&line) && *line.start != '#'; numbers->count++) {
        const char *start = line.start;
        if (numbers->count == FAIR_NUMBERS)
            return fair_refuse(copy, "the line has too many numbers");
        if (!span_take_number(&numbers->values[numbers->count], &line))
            return fair_refuse(copy, "the line has a word where a number should be");
        const Span word = {start, line.start};
        numbers->words[numbers->count] = is_plain(word) ? word : (Span){0};
    }
    return numbers->count >= least || fair_refuse(copy, "the line has too few numbers");
}

void fair_choose_origin(FairCopy *copy, const char *keyword)
{
    FairCopy ahead = {copy->name, copy->rest, .err = &(Error){0}};
    Point first = {0};
    double spread = 0;
    Span word, line;
    Numbers numbers;
    for (int seen = 0; seen < ORIGIN_SAMPLE && fair_next(&ahead, &word, &line);) {
        if (!span_is(word, keyword) || !fair_numbers(&numbers, &ahead, line, 3))
            continue;
        const Point p = {numbers.values[0], numbers.values[1], numbers.values[2]};
        if (isfinite(point_length(p))) {
            first = seen++ ? first : p;
            spread = fmax(spread, point_length(point_sub(p, first)));
        }
    }
    copy->origin = point_length(first) > 100 * spread ? first : (Point){0};
}

void fair_shift(Numbers *numbers, const FairCopy *copy)
{
    const double origin[] = {copy->origin.x, copy->origin.y, copy->origin.z};
    for (int axis = 0; axis < 3; axis++) {
        numbers->values[axis] -= origin[axis];
        if (origin[axis] != 0)
            numbers->words[axis] = (Span){0};
    }
}

bool fair_put(FairCopy *copy, Span text)
{
    if (!RESERVE(copy->text, copy->capacity, copy->size + span_size(text) + 1, copy->err))
        return false;
    memcpy(copy->text + copy->size, text.start, span_size(text));
    copy->size += span_size(text);
    return true;
}

bool fair_put_text(FairCopy *copy, const char *text)
{
    return fair_put(copy, (Span){text, text + strlen(text)});
}

bool fair_put_numbers(FairCopy *copy, const char *keyword, const Numbers *numbers)
{
    char line[32 * (FAIR_NUMBERS + 1)], *end = stpcpy(line, keyword);
    for (size_t i = 0; i < numbers->count; i++) {
        const float value = (float)numbers->values[i];
        *end++ = ' ';
        end = numbers->words[i].start
                  ? mempcpy(end, numbers->words[i].start, span_size(numbers->words[i]))
              : isfinite(value) ? end + sprintf(end, "%.9g", value)
                                : stpcpy(end, "nan");
    }
    *end++ = '\n';
    return fair_put(copy, (Span){line, end});
}

bool fair_hand_over(Soup *soup, FairCopy *copy, Foreign foreign)
{
    foreign.bytes = (Bytes){(const uint8_t *)copy->text, copy->size};
    foreign.origin = copy->origin;
    const bool ok = !copy->err->failed && assimp_read(soup, &foreign, copy->err);
    free(copy->text);
    return ok;
}
