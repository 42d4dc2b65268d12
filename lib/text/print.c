/* From a statement back to text. */
#include <stdlib.h>

#include "base/colour.h"
#include "base/words.h"
#include "text/value.h"

/* A number as it was typed needs no more than 15 digits; any other may need 17. */
static void print_number(FILE *out, double number)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number)
        snprintf(digits, sizeof digits, "%.17g", number);
    fputs(digits, out);
}

static void print_choice(FILE *out, const char *choices, int place)
{
    int size = 0;
    const char *word = words_at(&size, choices, place);
    fwrite(word, 1, (size_t)size, out);
}

/* Text that holds a quote was typed without any, and so has no blank. */
static void print_text(FILE *out, const char *text)
{
    fprintf(out, strchr(text, '"') ? "%s" : "\"%s\"", text);
}

static void print_numbers(FILE *out, const Value *value, const double *numbers)
{
    for (uint32_t i = 0; i < value->width; i++) {
        if (value->key->type == KEY_COLOUR) {
            fprintf(out, "%02x", quantise(linear_to_srgb((float)numbers[i]), 255));
        } else if (value->key->type == KEY_WORD) {
            print_choice(out, value->key->choices, (int)numbers[i]);
        } else {
            fputs(i ? "," : "", out);
            print_number(out, numbers[i]);
        }
    }
}

static void print_value(FILE *out, const Value *value, const char *path)
{
    const Key *key = value->key;
    for (size_t i = 0; i < value->keyframes; i++) {
        const double *keyframe = value->numbers + i * (value->width + 1);
        fprintf(out, " %s@", key->name);
        print_number(out, *keyframe);
        fputc('=', out);
        print_numbers(out, value, keyframe + 1);
    }
    if (value->keyframes)
        return;
    fprintf(out, " %s=", key->name);
    if (key->type >= KEY_TEXT)
        print_text(out, key->type == KEY_PATH ? path : value->text);
    else
        print_numbers(out, value, value->numbers);
}

void text_print(FILE *out, const Statement *statement, const char *path)
{
    print_choice(out, statement->form->words, statement->word);
    if (statement->name) {
        fputc(' ', out);
        print_text(out, statement->name);
    }
    for (const Value *value = statement->values; value; value = value->next)
        print_value(out, value, path);
    fputc('\n', out);
}
