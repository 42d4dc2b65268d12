/* A PLY's header, as a list of elements and their properties. */
#include <inttypes.h>

#include "base/memory.h"
#include "base/words.h"
#include "formats/ply.h"
#include "formats/rows.h"

typedef struct Word {
    char text[PLY_NAME_SIZE];
} Word;

static Word take_word(Span *line)
{
    const Span span = span_take_word(line);
    Word word = {0};
    memcpy(word.text, span.start, LESSER(span_size(span), sizeof word.text - 1));
    return word;
}

static bool is(const Word *word, const char *choices)
{
    return words_find(choices, word->text) >= 0;
}

bool ply_recognise(Bytes start)
{
    Span text = span_after_mark(span_of(start)), line = {0};
    if (!span_take_line(&line, &text, true))
        return false;
    const Word first = take_word(&line);
    return is(&first, "ply");
}

static bool unexpected(const Ply *ply, const Word *word, const char *wanted, Error *err)
{
    return fail(err, "%s:%" PRIu64 ": the header has '%s' where %s should be; mend that line",
                ply->in->name, ply->line, word->text, wanted);
}

static bool read_type(PlyType *type, const Ply *ply, const Word *word, Error *err)
{
    static const struct {
        const char *names;
        PlyType type;
    } types[] = {
        {"char|int8", {1, false, true}},    {"uchar|uint8", {1, false, false}},
        {"short|int16", {2, false, true}},  {"ushort|uint16", {2, false, false}},
        {"int|int32", {4, false, true}},    {"uint|uint32", {4, false, false}},
        {"int64", {8, false, true}},        {"uint64", {8, false, false}},
        {"float|float32", {4, true, true}}, {"double|float64", {8, true, true}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = types[i].type;
        if (is(word, types[i].names))
            return true;
    }
    return unexpected(ply, word, "a type such as float or uchar", err);
}

static bool read_format(Ply *ply, Span line, Error *err)
{
    const Word word = take_word(&line);
    const int place = words_find("ascii|binary_little_endian|binary_big_endian", word.text);
    ply->encoding = (PlyEncoding)place;
    return place >= 0
           || unexpected(ply, &word, "ascii, binary_little_endian or binary_big_endian", err);
}

static bool read_element(Ply *ply, Span line, Error *err)
{
    const Word name = take_word(&line), count = take_word(&line), rest = take_word(&line);
    if (!*count.text || count.text[strspn(count.text, "0123456789")])
        return unexpected(ply, &count, "a count of rows", err);
    if (*rest.text)
        return unexpected(ply, &rest, "the end of the line", err);
    if (!RESERVE(ply->elements, ply->element_capacity, ply->element_count + 1, err))
        return false;
    PlyElement *element = &ply->elements[ply->element_count++];
    *element = (PlyElement){.count = strtoull(count.text, NULL, 10)};
    memcpy(element->name, name.text, sizeof element->name);
    return true;
}

static bool read_property(Ply *ply, Span line, Error *err)
{
    PlyProperty property = {.column = PLY_UNUSED};
    Word word = take_word(&line);
    if (is(&word, "list")) {
        word = take_word(&line);
        if (!read_type(&property.length_type, ply, &word, err))
            return false;
        if (property.length_type.is_real)
            return unexpected(ply, &word, "the integer type of a list's length", err);
        word = take_word(&line);
    }
    if (!read_type(&property.type, ply, &word, err))
        return false;
    word = take_word(&line);
    if (!*word.text)
        return unexpected(ply, &word, "the property's name", err);
    memcpy(property.name, word.text, sizeof property.name);

    PlyElement *element = &ply->elements[ply->element_count - 1];
    if (!RESERVE(element->properties, element->property_capacity, element->property_count + 1, err))
        return false;
    element->properties[element->property_count++] = property;
    return true;
}

static bool read_line(Ply *ply, bool *has_format, const Word *keyword, Span rest, Error *err)
{
    if (ply->line == 1 || !*keyword->text || is(keyword, "comment|obj_info"))
        return true;
    if (!*has_format) {
        *has_format = true;
        return is(keyword, "format") ? read_format(ply, rest, err)
                                     : unexpected(ply, keyword, "format", err);
    }
    if (is(keyword, "element"))
        return read_element(ply, rest, err);
    /* Blender 2.4 wrote its "Created by" line with no keyword. */
    if (ply->element_count == 0)
        return is(keyword, "created") || unexpected(ply, keyword, "element", err);
    return is(keyword, "property")
               ? read_property(ply, rest, err)
               : unexpected(ply, keyword, "element, property, comment or end_header", err);
}

bool ply_open(Ply *ply, Input *in, Error *err)
{
    *ply = (Ply){.in = in};
    Bytes start = {0};
    if (!input_peek(&start, in, PLY_HEADER_LIMIT, err))
        return false;
    const bool is_whole = start.size < PLY_HEADER_LIMIT;
    start.size = LESSER(start.size, PLY_HEADER_LIMIT);

    Span text = span_after_mark(span_of(start)), line = {0};
    bool has_format = false, after_bare_return = false;
    while (span_take_line(&line, &text, is_whole)) {
        ply->line++;
        const Word keyword = take_word(&line);
        if (is(&keyword, "end_header") && ply->element_count > 0) {
            /* Where lines end in CR alone, an LF after this one is the first byte of data. */
            if (after_bare_return && ply->encoding != PLY_ASCII && text.start == line.end + 2)
                text.start--;
            const size_t size = (size_t)(text.start - (const char *)start.data);
            input_take(in, size);
            ply->header = memory_zeroed(size + 1, 1, err);
            return ply->header && memcpy(ply->header, start.data, size);
        }
        if (!read_line(ply, &has_format, &keyword, line, err))
            return false;
        after_bare_return = text.start[-1] == '\r';
    }
    return is_whole ? fail(err, "%s:%" PRIu64 ": cut short before end_header; make it again",
                           in->name, ply->line)
                    : fail(err, "%s: the header passes the limit of %d bytes; check its end_header",
                           in->name, PLY_HEADER_LIMIT);
}

const PlyProperty *ply_find_property(const PlyElement *element, const char *names)
{
    for (size_t i = 0; i < element->property_count; i++)
        if (words_find(names, element->properties[i].name) >= 0)
            return &element->properties[i];
    return NULL;
}

Storage ply_storage(const Ply *ply, const PlyProperty *property)
{
    const PlyType type = property->type;
    if (type.is_real)
        return type.size == sizeof(float) && ply->encoding != PLY_ASCII ? STORAGE_FLOAT
                                                                        : STORAGE_DOUBLE;
    return type.size == 1 ? STORAGE_BYTE : STORAGE_INTEGER;
}

void ply_free(Ply *ply)
{
    for (size_t i = 0; i < ply->element_count; i++)
        free(ply->elements[i].properties);
    free(ply->elements);
    free(ply->header);
    *ply = (Ply){0};
}
