#include "cli/facts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"

enum { NAME_WIDTH = 16 };

bool facts_begin(Facts *facts, bool json, Error *err)
{
    *facts = (Facts){.json = json, .is_first = true};
    facts->text = open_memstream(&facts->buffer, &facts->size);
    return (facts->text && fputs(json ? "{" : "", facts->text) >= 0) || fail(err, "out of memory");
}

/* Writes what comes before a value. The items of a list have no name. */
static void introduce(Facts *facts, const char *name)
{
    FILE *out = facts->text;
    const bool is_first = facts->is_first;
    facts->is_first = false;
    if (facts->json) {
        fputs(is_first ? "" : ", ", out);
        if (name)
            fprintf(out, "\"%s\": ", name);
    } else if (facts->depth == 2) {
        fprintf(out, "%s%s ", is_first ? "" : "  ", name);
    } else if (name || !is_first) {
        fprintf(out, "%s%-*s", is_first ? "" : "\n", NAME_WIDTH, name ? name : "");
    }
}

void facts_count(Facts *facts, const char *name, uint64_t count)
{
    introduce(facts, name);
    fprintf(facts->text, "%" PRIu64, count);
}

void facts_truth(Facts *facts, const char *name, bool truth)
{
    introduce(facts, name);
    fputs(truth ? "true" : "false", facts->text);
}

void facts_numbers(Facts *facts, const char *name, const double *numbers, int count, int digits)
{
    introduce(facts, name);
    const bool is_array = facts->json && count > 1;
    fputs(is_array ? "[" : "", facts->text);
    for (int i = 0; i < count; i++) /* adding zero takes the sign off a zero */
        fprintf(facts->text, "%s%.*g",
                i == 0     ? ""
                : is_array ? ", "
                           : ",",
                digits, numbers[i] + 0.0);
    fputs(is_array ? "]" : "", facts->text);
}

int facts_place_digits(const double origin[3])
{
    return origin[0] == 0 && origin[1] == 0 && origin[2] == 0 ? 7 : 13;
}

void facts_place(Facts *facts, const char *name, const double origin[3], vec3 at)
{
    const double place[3] = {origin[0] + at.x, origin[1] + at.y, origin[2] + at.z};
    facts_numbers(facts, name, place, 3, facts_place_digits(origin));
}

static void add_text(Facts *facts, const char *name, const char *text, size_t size)
{
    introduce(facts, name);
    if (facts->json) {
        json_string(facts->text, text, size);
        return;
    }
    for (const uint8_t *c = (const uint8_t *)text, *end = c + size; c < end; c++) {
        const bool is_high_control =
            *c == 0xc2 && c + 1 < end && c[1] < 0xa0; /* U+0080 to U+009F */
        fputc(*c < ' ' || *c == 0x7f || is_high_control ? '?' : *c, facts->text);
        c += is_high_control;
    }
}

void facts_text(Facts *facts, const char *name, const char *text)
{
    add_text(facts, name, text, strlen(text));
}

void facts_lines(Facts *facts, const char *name, const char *text)
{
    facts_open(facts, name);
    while (*text) {
        const size_t size = strcspn(text, "\n");
        add_text(facts, NULL, text, size);
        text += size + (text[size] == '\n');
    }
    facts_close(facts);
}

void facts_open(Facts *facts, const char *name)
{
    introduce(facts, name);
    if (facts->json)
        fputc(name ? '[' : '{', facts->text);
    facts->depth++;
    facts->is_first = true;
}

void facts_close(Facts *facts)
{
    if (facts->json)
        fputc(facts->depth == 1 ? ']' : '}', facts->text);
    facts->depth--;
    facts->is_first = false;
}

bool facts_write(Facts *facts, Output *out, Error *err)
{
    fputs(facts->json ? "}\n" : facts->is_first ? "" : "\n", facts->text);
    if (fflush(facts->text) != 0 || ferror(facts->text))
        return fail(err, "out of memory");
    return output_write(out, facts->buffer, facts->size, err);
}

void facts_free(Facts *facts)
{
    if (facts->text)
        fclose(facts->text);
    free(facts->buffer);
    *facts = (Facts){0};
}
