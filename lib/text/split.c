#include "text/split.h"

#include <strings.h>

#include "base/memory.h"

#define BLANKS " \t"

static char *skip_blanks(char *c)
{
    return c + strspn(c, BLANKS);
}

/* The end of a value, which runs on past blanks beside a comma if a number follows. */
static char *end_of_value(char *c)
{
    for (;;) {
        c += strcspn(c, BLANKS);
        char *next = skip_blanks(c);
        if (*next != ',' && !(c[-1] == ',' && *next && strchr("0123456789+-.", *next)))
            return c;
        c = next;
    }
}

/* Cuts out the word or value at `*cursor`, and moves on to what follows it. */
static const char *cut(char **cursor, char *end)
{
    const char *start = *cursor;
    *cursor = skip_blanks(end + (*end != 0));
    *end = 0;
    return start;
}

static bool cut_quoted(const char **out, char **cursor, const Statement *at, Error *err)
{
    char *end = strchr(++*cursor, '"');
    *out = end ? cut(cursor, end) : NULL;
    return end || text_fail(at, err, "a quote is never closed; add its closing \"");
}

static bool cut_value(Pair *pair, char **cursor, const Statement *at, Error *err)
{
    char *start = skip_blanks(*cursor);
    const bool apart = start > *cursor;
    *cursor = start;
    if (*start == '"')
        return cut_quoted(&pair->value, cursor, at, err);
    if (!*start || (apart && start[strcspn(start, BLANKS "=")] == '='))
        return text_fail(at, err, "%.60s has no value; write one after the =", pair->key);
    pair->value = cut(cursor, end_of_value(start));
    return true;
}

static bool add_pair(Split *split, char **cursor, char *end, const Statement *at, Error *err)
{
    char *key = *cursor;
    *cursor = skip_blanks(end) + 1;
    *end = 0;

    Pair pair = {.key = key};
    char *mark = strchr(key, '@');
    if (mark) {
        char *rest = NULL;
        *mark = 0;
        pair.keyed = true;
        pair.frame = strtod(mark + 1, &rest);
        if (rest == mark + 1 || *rest || !(fabs(pair.frame) <= TEXT_NUMBER_LIMIT))
            return text_fail(at, err, "'%.60s' is no frame; write %.60s@12=", mark + 1, key);
    }
    if (!cut_value(&pair, cursor, at, err)
        || !RESERVE(split->pairs, split->capacity, split->count + 1, err))
        return false;
    split->pairs[split->count++] = pair;
    return true;
}

static bool add_word(Split *split, char **cursor, char *end, const Statement *at, Error *err)
{
    const char *word = NULL;
    if (**cursor != '"')
        word = cut(cursor, end);
    else if (!cut_quoted(&word, cursor, at, err))
        return false;

    if (split->count > 0)
        return text_fail(at, err,
                         "'%.60s' stands alone after %.60s; write key=value, with commas "
                         "between numbers and quotes around spaces",
                         word, split->pairs[split->count - 1].key);
    if (split->name)
        return text_fail(at, err, "'%.60s' stands alone; write key=value", word);
    *(split->word ? &split->name : &split->word) = word;
    return true;
}

static int compare_pairs(const void *first, const void *second)
{
    const Pair *a = first, *b = second;
    const int order = strcasecmp(a->key, b->key);
    return order ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

bool split_line(Split *split, char *line, const Statement *at, Error *err)
{
    split->word = split->name = NULL;
    split->count = 0;
    for (char *cursor = skip_blanks(line); *cursor && *cursor != '#';) {
        char *end = cursor + strcspn(cursor, BLANKS "=");
        const bool is_pair = *cursor != '"' && *skip_blanks(end) == '=';
        if (is_pair && !split->word)
            return text_fail(at, err, "the line starts with a key; keep a statement on one line");
        if (!(is_pair ? add_pair : add_word)(split, &cursor, end, at, err))
            return false;
    }
    if (split->count > 1)
        qsort(split->pairs, split->count, sizeof *split->pairs, compare_pairs);
    return true;
}

size_t split_run(const Split *split, size_t first)
{
    size_t end = first + 1;
    while (end < split->count && strcasecmp(split->pairs[end].key, split->pairs[first].key) == 0)
        end++;
    return end - first;
}
