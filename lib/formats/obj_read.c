/* Wavefront OBJ. The fair copy keeps only vertices, faces and materials. */
#include "base/memory.h"
#include "formats/fair_copy.h"

enum { INDEX_DIGITS = 10 };

typedef struct Obj {
    FairCopy copy;
    int64_t vertices, faces;
    int64_t highest; /* of the vertices that faces name, which may come later */
    size_t highest_line;
    bool has_colours;
} Obj;

bool obj_recognise(Bytes start)
{
    FairCopy text = {.rest = span_after_mark(span_of(start)), .err = &(Error){0}};
    Span keyword, line;
    double number = 0;
    if (memchr(start.data, 0, start.size))
        return false;
    while (fair_next(&text, &keyword, &line))
        if (span_is(keyword, "mtllib")
            || (span_is(keyword, "v") && span_take_number(&number, &line)))
            return true;
    return false;
}

/* A backslash at the end of a line joins it to the next. */
static void join_lines(char *text, size_t size)
{
    for (char *c = text; (c = memchr(c, '\\', size - (size_t)(c - text))); c++)
        if (c[1] == '\n' || c[1] == '\r')
            memset(c, ' ', c[1] == '\r' && c[2] == '\n' ? 3 : 2);
}

/* Whether the first vertex has a colour decides it for all. Four numbers end in a weight, which
 * only curves use. */
static bool copy_vertex(Obj *obj, Span line)
{
    Numbers numbers;
    if (!fair_numbers(&numbers, &obj->copy, line, 3))
        return false;
    if (obj->vertices++ == 0)
        obj->has_colours = numbers.count >= 6;
    for (size_t i = numbers.count >= 6 ? 6 : 3; i < 6; i++) {
        numbers.values[i] = 0.8;
        numbers.words[i] = (Span){0};
    }
    numbers.count = obj->has_colours ? 6 : 3;
    fair_shift(&numbers, &obj->copy);
    return fair_put_numbers(&obj->copy, "v", &numbers);
}

static bool copy_numbers(FairCopy *copy, const char *keyword, Span line, size_t least, size_t count)
{
    Numbers numbers = {0};
    const bool ok = fair_numbers(&numbers, copy, line, least);
    numbers.count = count;
    return ok && fair_put_numbers(copy, keyword, &numbers);
}

/* A corner is a vertex's number, and perhaps two more after slashes. */
static bool check_corner(Obj *obj, Span corner)
{
    const bool is_relative = *corner.start == '-';
    const char *first = corner.start + is_relative, *c = first;
    int64_t vertex = 0;
    for (; *c >= '0' && *c <= '9' && c - first < INDEX_DIGITS; c++)
        vertex = vertex * 10 + (*c - '0');
    if (vertex == 0
        || (c < corner.end && (*c != '/' || c + strspn(c, "/-0123456789") < corner.end)))
        return fair_refuse(&obj->copy, "a face's corner is not a vertex's number, from 1");
    if (is_relative)
        return vertex <= obj->vertices
               || fair_refuse(&obj->copy, "a face names a vertex before the first");
    if (vertex > obj->highest) {
        obj->highest = vertex;
        obj->highest_line = obj->copy.line;
    }
    return true;
}

static size_t count_slashes(Span word)
{
    size_t count = 0;
    for (const char *c = word.start; c + 1 < word.end; c++)
        count += *c == '/' && (c[1] != '/' || c + 2 < word.end);
    return count;
}

static bool copy_face(Obj *obj, Span line)
{
    Span rest = line, first = {0}, last = {0};
    size_t corners = 0;
    for (; span_has_more(&rest) && *rest.start != '#'; corners++) {
        last = span_take_word(&rest);
        first = corners ? first : last;
        if (!check_corner(obj, last))
            return false;
    }
    const bool is_unended = line.end == obj->copy.rest.end;
    if (is_unended && (corners < 3 || count_slashes(last) < count_slashes(first)))
        return fair_refuse(&obj->copy, "it is cut short in the middle of a face");
    obj->faces += corners >= 3;
    return corners < 3
           || (fair_put_text(&obj->copy, "f") && fair_put(&obj->copy, (Span){line.start, last.end})
               && fair_put_text(&obj->copy, "\n"));
}

static bool copy_line(Obj *obj, Span keyword, Span line)
{
    FairCopy *copy = &obj->copy;
    if (span_is(keyword, "f"))
        return copy_face(obj, line);
    if (*keyword.start == 'v' && line.end == copy->rest.end)
        return fair_refuse(copy, "it is cut short in the middle of a vertex");
    if (span_is(keyword, "v"))
        return copy_vertex(obj, line);
    if (span_is(keyword, "vt"))
        return copy_numbers(copy, "vt", line, 1, 2);
    if (span_is(keyword, "vn"))
        return copy_numbers(copy, "vn", line, 3, 3);
    return (!span_is(keyword, "usemtl") && !span_is(keyword, "mtllib")) || !span_has_more(&line)
           || (fair_put(copy, (Span){keyword.start, line.end}) && fair_put_text(copy, "\n"));
}

static void copy_lines(Obj *obj)
{
    FairCopy *copy = &obj->copy;
    Span keyword, line;
    fair_choose_origin(copy, "v");
    fair_put_text(copy, "o whole\n");
    while (fair_next(copy, &keyword, &line))
        copy_line(obj, keyword, line);
    if (obj->highest > obj->vertices) {
        copy->line = obj->highest_line;
        fair_refuse(copy, "a face names a vertex past the last");
    }
    if (obj->faces == 0)
        fair_refuse(copy, "it ends with no faces");
}

bool obj_read(Soup *soup, Input *in, Error *err)
{
    Bytes bytes = {0};
    if (!input_peek(&bytes, in, SIZE_MAX, err))
        return false;
    const uint8_t *zero = memchr(bytes.data, 0, bytes.size);
    if (zero)
        return fail(err, "%s: byte %td is not text; check that it is whole, and export it again",
                    in->name, zero - bytes.data);
    join_lines((char *)in->buffer + in->start, bytes.size);
    Obj obj = {.copy = {in->name, span_after_mark(span_of(bytes)), .err = err}};
    const bool is_blenders = strncmp(obj.copy.rest.start, "# Blender", strlen("# Blender")) == 0;
    copy_lines(&obj);
    return fair_hand_over(soup, &obj.copy, (Foreign){FOREIGN_OBJ, .is_linear = is_blenders});
}
