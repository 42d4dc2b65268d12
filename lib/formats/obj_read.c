/* The text of a Wavefront OBJ: its vertices, faces and materials. All else is passed over. */
#include "base/memory.h"
#include "formats/foreign.h"
#include "formats/mesh_text.h"
#include "formats/obj.h"

enum { INDEX_DIGITS = 10, CORNERS_LIMIT = 3 * SOUP_TRIANGLES_LIMIT };

typedef struct Parser {
    MeshText text;
    Obj obj;
    Span material;
    bool has_run;    /* for that material */
    int64_t highest; /* of the vertices that faces name, which may come later */
    size_t highest_line;
} Parser;

bool obj_recognise(Bytes start)
{
    MeshText text = {.rest = span_after_mark(span_of(start)), .err = &(Error){0}};
    Span keyword, line;
    double number = 0;
    if (memchr(start.data, 0, start.size))
        return false;
    while (mesh_text_next(&text, &keyword, &line))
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
static bool read_vertex(Obj *obj, const MeshText *text, Span line)
{
    Numbers numbers;
    const size_t i = obj->vertex_count;
    if (!mesh_text_numbers(&numbers, text, line, 3)
        || !RESERVE(obj->positions, obj->position_capacity, i + 1, text->err))
        return false;
    obj->positions[obj->vertex_count++] = mesh_text_position(text, &numbers);
    if (i == 0 ? numbers.count < 6 : !obj->colours)
        return true;
    if (!RESERVE(obj->colours, obj->colour_capacity, i + 1, text->err))
        return false;
    const double *c = numbers.values + 3;
    obj->colours[i] =
        numbers.count < 6 ? vec3(0.8f, 0.8f, 0.8f) : vec3((float)c[0], (float)c[1], (float)c[2]);
    return true;
}

static bool read_place(Obj *obj, const MeshText *text, Span line)
{
    Numbers numbers = {0};
    if (!mesh_text_numbers(&numbers, text, line, 1)
        || !RESERVE(obj->places, obj->place_capacity, obj->place_count + 1, text->err))
        return false;
    obj->places[obj->place_count++] = vec2((float)numbers.values[0], (float)numbers.values[1]);
    return true;
}

static bool read_normal(Obj *obj, const MeshText *text, Span line)
{
    Numbers numbers;
    const double *n = numbers.values;
    if (!mesh_text_numbers(&numbers, text, line, 3)
        || !RESERVE(obj->normals, obj->normal_capacity, obj->normal_count + 1, text->err))
        return false;
    obj->normals[obj->normal_count++] = vec3((float)n[0], (float)n[1], (float)n[2]);
    return true;
}

/* Takes a whole number, which is zero if there are no digits, and the slash after it. */
static int64_t take_index(Span *word)
{
    const bool is_negative = word->start < word->end && *word->start == '-';
    const char *first = word->start + is_negative, *c = first;
    int64_t index = 0;
    for (; c < word->end && *c >= '0' && *c <= '9' && c - first < INDEX_DIGITS; c++)
        index = index * 10 + (*c - '0');
    const bool is_whole = c == word->end || *c == '/';
    word->start = is_whole ? c + (c < word->end) : word->start;
    return is_negative ? -index : index;
}

/* A negative index counts back from the last so far. Zero for one that can be nothing. */
static uint32_t from_start(int64_t index, size_t so_far)
{
    index += index < 0 ? (int64_t)so_far + 1 : 0;
    return index > 0 && index <= UINT32_MAX ? (uint32_t)index : 0;
}

/* A corner is a vertex's number, and perhaps two more after slashes. */
static bool read_corner(Corner *corner, Parser *parser, Span word)
{
    const Obj *obj = &parser->obj;
    const int64_t vertex = take_index(&word), place = take_index(&word), normal = take_index(&word);
    if (vertex == 0 || word.start < word.end)
        return mesh_text_refuse(&parser->text, "a face's corner is not a vertex's number, from 1");
    *corner = (Corner){from_start(vertex, obj->vertex_count), from_start(place, obj->place_count),
                       from_start(normal, obj->normal_count)};
    if (vertex > parser->highest) {
        parser->highest = vertex;
        parser->highest_line = parser->text.line;
    }
    return corner->vertex
           || mesh_text_refuse(&parser->text, vertex < 0 ? "a face names a vertex before the first"
                                                         : "a face names a vertex past the last");
}

static size_t count_slashes(Span word)
{
    size_t count = 0;
    for (const char *c = word.start; c + 1 < word.end; c++)
        count += *c == '/' && (c[1] != '/' || c + 2 < word.end);
    return count;
}

/* Keeps the corners that lie past the end of the others. */
static bool add_face(Parser *parser, size_t size)
{
    Obj *obj = &parser->obj;
    Error *err = parser->text.err;
    if (obj->corner_count + size > CORNERS_LIMIT)
        return soup_refuse_size(obj->materials.soup, err);
    if (!RESERVE(obj->face_sizes, obj->face_capacity, obj->face_count + 1, err)
        || !RESERVE(obj->runs, obj->run_capacity, obj->run_count + 1, err))
        return false;
    if (!parser->has_run)
        obj->runs[obj->run_count++] = (FaceRun){parser->material, 0};
    parser->has_run = true;
    obj->runs[obj->run_count - 1].corner_count += size;
    obj->corner_count += size;
    obj->face_sizes[obj->face_count++] = (uint32_t)size;
    return true;
}

static bool read_face(Parser *parser, Span line)
{
    Obj *obj = &parser->obj;
    const bool is_unended = line.end == parser->text.rest.end;
    Span first = {0}, last = {0};
    size_t size = 0;
    if (!RESERVE(obj->corners, obj->corner_capacity, obj->corner_count + span_size(line) / 2,
                 parser->text.err))
        return false;
    for (; span_has_more(&line) && *line.start != '#'; size++) {
        last = span_take_word(&line);
        first = size ? first : last;
        if (!read_corner(&obj->corners[obj->corner_count + size], parser, last))
            return false;
    }
    if (is_unended && (size < 3 || count_slashes(last) < count_slashes(first)))
        return mesh_text_refuse(&parser->text, "it is cut short in the middle of a face");
    return size < 3 || add_face(parser, size);
}

static void use_material(Parser *parser, Span name)
{
    parser->has_run = parser->has_run && span_size(name) == span_size(parser->material)
                      && memory_same(name.start, parser->material.start, span_size(name));
    parser->material = name;
}

static bool read_line(Parser *parser, Span keyword, Span line)
{
    const MeshText *text = &parser->text;
    if (span_is(keyword, "f"))
        return read_face(parser, line);
    if (*keyword.start == 'v' && line.end == text->rest.end)
        return mesh_text_refuse(text, "it is cut short in the middle of a vertex");
    if (span_is(keyword, "v"))
        return read_vertex(&parser->obj, text, line);
    if (span_is(keyword, "vt"))
        return read_place(&parser->obj, text, line);
    if (span_is(keyword, "vn"))
        return read_normal(&parser->obj, text, line);
    if (span_is(keyword, "usemtl") && span_has_more(&line))
        use_material(parser, span_trimmed(line));
    return !span_is(keyword, "mtllib") || !span_has_more(&line)
           || materials_load(&parser->obj.materials, line, text->err);
}

static bool read_lines(Parser *parser)
{
    MeshText *text = &parser->text;
    mesh_text_choose_origin(text, "v");
    parser->obj.origin = text->origin;
    for (Span keyword, line; mesh_text_next(text, &keyword, &line);)
        read_line(parser, keyword, line);
    if (parser->highest > (int64_t)parser->obj.vertex_count) {
        text->line = parser->highest_line;
        mesh_text_refuse(text, "a face names a vertex past the last");
    }
    return (parser->obj.face_count > 0 || mesh_text_refuse(text, "it ends with no faces"))
           && !text->err->failed;
}

static void obj_free(Obj *obj)
{
    free(obj->positions);
    free(obj->colours);
    free(obj->normals);
    free(obj->places);
    free(obj->corners);
    free(obj->face_sizes);
    free(obj->runs);
    materials_free(&obj->materials);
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
    const Span text = span_after_mark(span_of(bytes));
    const bool is_blenders = strncmp(text.start, "# Blender", strlen("# Blender")) == 0;
    Parser parser = {{in->name, text, .err = err},
                     .obj.materials = {soup, .is_blenders = is_blenders}};
    const bool ok = read_lines(&parser) && obj_pour(soup, &parser.obj, err);
    obj_free(&parser.obj);
    return ok;
}
