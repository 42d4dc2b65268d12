/* From the text of a value to its numbers. */
#include "text/value.h"

#include <stdio.h>
#include <unistd.h>

#include "base/colour.h"
#include "base/decimal.h"
#include "base/memory.h"
#include "base/words.h"

static bool check_range(double x, const Key *key, const Statement *at, Error *err)
{
    if (fabs(x) > TEXT_NUMBER_LIMIT)
        return text_fail(at, err, "%s is %g, past the limit of %g", key->name, x,
                         TEXT_NUMBER_LIMIT);
    if (key->whole && x != floor(x))
        return text_fail(at, err, "%s is %g; give a whole number", key->name, x);
    switch (key->range) {
    case RANGE_POSITIVE:
        return x > 0 || text_fail(at, err, "%s is %g; it must be above zero", key->name, x);
    case RANGE_NOT_NEGATIVE:
        return x >= 0 || text_fail(at, err, "%s is %g; it cannot be negative", key->name, x);
    case RANGE_NOT_ZERO:
        return x != 0 || text_fail(at, err, "%s cannot be zero", key->name);
    case RANGE_BETWEEN:
        return (x >= key->min && x <= key->max)
               || text_fail(at, err, "%s is %g, past its limit; give %g to %g", key->name, x,
                            key->min, key->max);
    default:
        return true;
    }
}

static uint32_t count_numbers(const char *text)
{
    uint32_t count = 1;
    for (; *text; text++)
        count += *text == ',';
    return count;
}

static bool wrong_count(const Key *key, const char *text, const Statement *at, Error *err)
{
    static const char *const wanted[] = {
        [KEY_NUMBER] = "one number, with a point for decimals",
        [KEY_VECTOR] = "three numbers, as x,y,z",
        [KEY_SCALE] = "one number, or three as x,y,z",
        [KEY_LIST] = "the same count of numbers at each keyframe",
    };
    return text_fail(at, err, "%s=%.60s; it takes %s", key->name, text, wanted[key->type]);
}

static double read_number(const char *text, const char **end)
{
    double plain = 0;
    *end = decimal_scan(&plain, text, '.');
    if (*end && *end - text <= DECIMAL_EXACT && (!**end || **end == ','))
        return plain;
    char *rest = NULL;
    const double number = strtod(text, &rest);
    *end = rest;
    return number;
}

static bool parse_numbers(double *out, uint32_t width, const Key *key, const char *text,
                          const Statement *at, Error *err)
{
    const uint32_t count = count_numbers(text);
    if (count != width && !(key->type == KEY_SCALE && count == 1))
        return wrong_count(key, text, at, err);
    const char *cursor = text;
    for (uint32_t i = 0; i < count; i++) {
        const char *end = NULL;
        out[i] = read_number(cursor, &end);
        const char *next = end + strspn(end, " \t");
        if (end == cursor || (*next && *next != ',') || !isfinite(out[i]))
            return text_fail(at, err, "%s: '%.*s' is not a number; write one such as -0.25",
                             key->name, (int)LESSER(strcspn(cursor, ","), 60), cursor);
        if (!check_range(out[i], key, at, err))
            return false;
        cursor = next + 1;
    }
    for (uint32_t i = count; i < width; i++)
        out[i] = out[0];
    return true;
}

static bool parse_colour(double *out, const Key *key, const char *text, const Statement *at,
                         Error *err)
{
    const char *digits = text + (*text == '#');
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 6))
        return text_fail(at, err, "%s=%.60s is no colour; write #rrggbb or #rgb", key->name, text);
    const uint all = (uint)strtoul(digits, NULL, 16), width = count == 3 ? 4 : 8;
    for (uint i = 0; i < 3; i++)
        out[i] = srgb_to_linear((float)bits_of(all, (2 - i) * width, width)
                                / (count == 3 ? 15.0f : 255.0f));
    return true;
}

static bool parse_one(double *out, const Value *value, const char *text, const Statement *at,
                      Error *err)
{
    const Key *key = value->key;
    if (key->type == KEY_COLOUR)
        return parse_colour(out, key, text, at, err);
    if (key->type != KEY_WORD)
        return parse_numbers(out, value->width, key, text, at, err);
    *out = words_find(key->choices, text);
    return *out >= 0
           || text_fail(at, err, "%s=%.60s; give one of %s", key->name, text, key->choices);
}

static bool parse_keyframes(Value *value, Arena *arena, const Pair *pairs, size_t count,
                            const Statement *at, Error *err)
{
    const KeyType type = value->key->type;
    value->width = type == KEY_LIST                         ? count_numbers(pairs->value)
                   : type == KEY_NUMBER || type == KEY_WORD ? 1
                                                            : 3;
    for (size_t i = 1; i < count && type == KEY_LIST; i++) /* before they are multiplied */
        if (count_numbers(pairs[i].value) != value->width)
            return wrong_count(value->key, pairs[i].value, at, err);

    value->keyframes = count > 1 ? (uint32_t)count : 0;
    double *numbers =
        arena_take(arena, (count * value->width + value->keyframes) * sizeof *numbers, err);
    value->numbers = numbers;
    for (size_t i = 0; numbers && i < count; i++, numbers += value->width) {
        if (value->keyframes)
            *numbers++ = pairs[i].frame;
        if (!parse_one(numbers, value, pairs[i].value, at, err))
            return false;
    }
    return numbers;
}

/* Whether a missing file is to be made from the current directory, and not beside the text that
 * names it: so if that text lies outside the build, or the file would have no folder there. */
static bool is_made_here(const char *path, const char *base, char *beside)
{
    char *slash = strrchr(beside, '/');
    *slash = 0;
    const bool has_folder = access(beside, F_OK) == 0;
    *slash = '/';
    return strncmp(path, "../", 3) != 0
           && (*base == '/' || strncmp(base, "../", 3) == 0 || !has_folder);
}

/* Beside the file that names it; failing that, from the current directory. */
static const char *resolve_path(Text *text, const char *path, const Statement *at, Error *err)
{
    const char *base = at->source->path, *slash = base ? strrchr(base, '/') : NULL;
    if (slash && *path != '/') {
        const size_t size = (size_t)(slash - base) + strlen(path) + 2;
        char *beside = arena_take(&text->arena, size, err);
        if (!beside)
            return NULL;
        snprintf(beside, size, "%.*s/%s", (int)(slash - base), base, path);
        if (access(beside, F_OK) == 0
            || (access(path, F_OK) != 0 && !(text->is_plan && is_made_here(path, base, beside))))
            path = beside;
    }
    if (text->file_count >= TEXT_FILES_LIMIT)
        text_error(at, err, "the text names more files than the limit of %d", TEXT_FILES_LIMIT);
    if (err->failed || !RESERVE(text->files, text->file_capacity, text->file_count + 1, err))
        return NULL;
    return text->files[text->file_count++] = path;
}

static bool check_keyframes(const Key *key, const Pair *pairs, size_t count, const Statement *at,
                            Error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].keyed && key->type >= KEY_WORD)
            return text_fail(at, err, "%s cannot be keyed; leave out the @", key->name);
        if (count > 1 && (!pairs[i].keyed || (i > 0 && pairs[i].frame == pairs[i - 1].frame)))
            return text_fail(at, err,
                             "%s is given twice; give it once, or once for each frame as %s@1=",
                             key->name, key->name);
    }
    return true;
}

Value *value_parse(Text *text, const Statement *at, const Key *key, const Pair *pairs, size_t count,
                   Error *err)
{
    Value *value = arena_take(&text->arena, sizeof *value, err);
    if (!value || !check_keyframes(key, pairs, count, at, err))
        return NULL;
    value->key = key;
    if (key->type < KEY_TEXT)
        return parse_keyframes(value, &text->arena, pairs, count, at, err) ? value : NULL;
    value->text = key->type == KEY_PATH ? resolve_path(text, pairs->value, at, err) : pairs->value;
    return value->text ? value : NULL;
}
