/* Asking a statement for its values at a frame. */
#include <stdarg.h>
#include <stdio.h>

#include "base/words.h"
#include "text/value.h"

enum { EASE_LINEAR, EASE_SMOOTH };

const Key key_at = {.name = "at", .type = KEY_VECTOR};
const Key key_rotate = {.name = "rotate", .type = KEY_VECTOR};
const Key key_scale = {"scale", KEY_SCALE, RANGE_NOT_ZERO, .fallback = 1};
const Key key_in = {.name = "in", .type = KEY_TEXT};
const Key key_ease = {"ease", KEY_WORD, .choices = "linear|smooth"};

void text_error(const Statement *statement, Error *err, const char *format, ...)
{
    char message[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_record(err, "%s:%u: %s", statement->source->name, statement->line, message);
}

const Value *value_find(const Statement *statement, const Key *key)
{
    const Value *value = statement->values;
    while (value && value->key != key)
        value = value->next;
    return value;
}

bool text_is(const Statement *statement, const char *word)
{
    return words_find(statement->form->words, word) == statement->word;
}

bool text_has(const Statement *statement, const Key *key)
{
    return value_find(statement, key);
}

bool text_is_keyed(const Statement *statement)
{
    for (; statement; statement = statement->group)
        for (const Value *value = statement->values; value; value = value->next)
            if (value->keyframes)
                return true;
    return false;
}

/* A keyframe's frame, and after it its numbers. */
static const double *keyframe(const Value *value, uint32_t index)
{
    return value->numbers + (size_t)index * (value->width + 1);
}

/* The slope at a keyframe that keeps a cubic between its keyframes' values: the harmonic mean
 * of the slopes on either side (Fritsch and Butland, 1984), and zero at ends and turns. */
static double smooth_slope(const Value *value, uint32_t index, uint32_t part)
{
    if (index == 0 || index + 1 == value->keyframes)
        return 0;
    const double *a = keyframe(value, index - 1), *b = keyframe(value, index),
                 *c = keyframe(value, index + 1);
    const double before = (b[part] - a[part]) / (*b - *a), after = (c[part] - b[part]) / (*c - *b);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static void sample(double *out, const Statement *statement, const Value *value, double frame)
{
    if (!value->keyframes) {
        memcpy(out, value->numbers, value->width * sizeof *out);
        return;
    }
    uint32_t low = 0;
    for (uint32_t high = value->keyframes - 1; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(*keyframe(value, middle) <= frame ? &low : &high) = middle;
    }
    const Value *ease = value_find(statement, &key_ease);
    const bool smooth = ease && *ease->numbers == EASE_SMOOTH;
    const double *a = keyframe(value, low), *b = keyframe(value, low + 1);
    const double span = *b - *a, t = fmin(fmax((frame - *a) / span, 0), 1);

    for (uint32_t part = 1; part <= value->width; part++) {
        const double rise = b[part] - a[part];
        double x = t < 1 ? a[part] + rise * t : b[part];
        if (smooth) /* Hermite's cubic, as its difference from the straight line */
            x += t * (1 - t)
                 * ((1 - t) * (smooth_slope(value, low, part) * span - rise)
                    - t * (smooth_slope(value, low + 1, part) * span - rise));
        out[part - 1] = x;
    }
}

size_t text_list_size(const Statement *statement, const Key *key)
{
    const Value *value = value_find(statement, key);
    return value ? value->width : 0;
}

void text_list(double *out, const Statement *statement, const Key *key, double frame)
{
    const Value *value = value_find(statement, key);
    if (value)
        sample(out, statement, value, frame);
}

double text_number(const Statement *statement, const Key *key, double frame)
{
    return text_vector(statement, key, frame).x;
}

Point text_vector(const Statement *statement, const Key *key, double frame)
{
    double numbers[3] = {key->fallback, key->fallback, key->fallback};
    text_list(numbers, statement, key, frame);
    return (Point){numbers[0], numbers[1], numbers[2]};
}

const char *text_string(const Statement *statement, const Key *key)
{
    const Value *value = value_find(statement, key);
    return value ? value->text : NULL;
}

const char *text_path(const Statement *statement)
{
    for (const Value *value = statement->values; value; value = value->next)
        if (value->key->type == KEY_PATH)
            return value->text;
    return NULL;
}

Affine text_placement(const Statement *statement, double frame)
{
    return affine_place(text_vector(statement, &key_at, frame),
                        text_vector(statement, &key_rotate, frame),
                        text_vector(statement, &key_scale, frame));
}

Affine text_group_placement(const Statement *statement, double frame)
{
    Affine all = AFFINE_IDENTITY;
    for (const Statement *group = statement->group; group; group = group->group) {
        const Affine own = text_placement(group, frame);
        all = affine_compose(&own, &all);
    }
    return all;
}
