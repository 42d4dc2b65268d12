#include "cli/option.h"

#include <math.h>

#include "base/memory.h"
#include "base/words.h"

bool option_flag(const Option *option, const char *text, Error *err)
{
    (void)text, (void)err;
    *(bool *)option->target = true;
    return true;
}

static bool read_number(double *number, const Option *option, const char *text, bool whole,
                        Error *err)
{
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || *end || !isfinite(*number) || (whole && *number != floor(*number)))
        return fail(err, "'%s' is not a %s", text, whole ? "whole number" : "number");
    return (*number >= option->min && *number <= option->max)
           || fail(err, "%s is past the limit; give %.10g to %.10g", text, option->min,
                   option->max);
}

bool option_integer(const Option *option, const char *text, Error *err)
{
    double number = 0;
    if (!read_number(&number, option, text, true, err))
        return false;
    *(int *)option->target = (int)number;
    return true;
}

bool option_number(const Option *option, const char *text, Error *err)
{
    return read_number(option->target, option, text, false, err);
}

bool option_word(const Option *option, const char *text, Error *err)
{
    const int place = words_find(option->argument, text);
    if (place < 0)
        return fail(err, "'%s' is not one of %s", text, option->argument);
    *(int *)option->target = place;
    return true;
}

bool option_text(const Option *option, const char *text, Error *err)
{
    (void)err;
    *(const char **)option->target = text;
    return true;
}

bool option_texts(const Option *option, const char *text, Error *err)
{
    OptionTexts *list = option->target;
    if (!RESERVE(list->texts, list->capacity, list->count + 1, err))
        return false;
    list->texts[list->count++] = text;
    return true;
}
