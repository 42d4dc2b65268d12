/* From files and lines to statements. */
#include <unistd.h>

#include "base/memory.h"
#include "base/relay.h"
#include "stream/reader.h"
#include "text/form.h"
#include "text/set.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    FIRST_LOOK = 4096,
    PART_BYTES = 64 << 10,
    OUT_OF_TURN = -1, /* in place of the depth of includes, for lines that are read ahead */
};

static bool read_input(Text *text, Input *input, int depth, Error *err);

static bool read_values(Statement *statement, Text *text, const Split *split, Error *err)
{
    for (size_t i = 0, run = 0; i < split->count; i += run) {
        const Pair *pairs = &split->pairs[i];
        const Key *key = form_key(statement->form, pairs->key);
        if (!key) {
            Guess guess = {.word = pairs->key};
            form_offer_keys(&guess, statement->form);
            return form_refuse_key(statement, statement->form->kind ? split->name : split->word,
                                   &guess, err);
        }
        run = split_run(split, i);
        Value *value = value_parse(text, statement, key, pairs, run, err);
        if (!value)
            return false;
        value->next = statement->values;
        statement->values = value;
    }
    return true;
}

static bool include(Text *text, const Statement *at, int depth, Error *err)
{
    const char *path = text_string(at, &key_include);
    if (!path)
        return text_fail(at, err, "include needs file=");
    if (depth == TEXT_NESTING_LIMIT)
        return text_fail(at, err, "includes nest past the limit of %d; does a file include itself?",
                         TEXT_NESTING_LIMIT);
    if (text->is_plan && access(path, F_OK) != 0)
        return true;
    Input input = {0};
    Error why = {0};
    Bytes start = {0};
    const bool ok = (input_open(&input, path, &why) && input_peek(&start, &input, 1, &why))
                        ? read_input(text, &input, depth + 1, err)
                        : text_fail(at, err, "%s", why.message);
    input_close(&input);
    return ok;
}

static bool read_statement(Text *text, Statement statement, const Split *split, int depth,
                           Error *err)
{
    if (!form_match(&statement, text->language, split, err))
        return false;
    if (depth == OUT_OF_TURN && (statement.form == &form_set || statement.form == &form_include))
        return fail(err, "this line must wait for its turn");
    if (statement.form == &form_set)
        return set_note(text, &statement, split, err);
    if (!read_values(&statement, text, split, err))
        return false;
    if (statement.form == &form_include)
        return include(text, &statement, depth, err);

    if (text->count == text->language->statement_limit)
        return text_fail(&statement, err, "the %s passes the limit of %zu lines",
                         text->language->name, text->count);
    if (!RESERVE(text->statements, text->capacity, text->count + 1, err))
        return false;
    text->statements[text->count++] = statement;
    return true;
}

/* `place` has the first line's source and number, and is left at the line after the last. */
static bool read_run(Text *text, Statement *place, Bytes bytes, int depth, Error *err)
{
    char *cursor = arena_copy(&text->arena, bytes.data, bytes.size, err);
    if (!cursor)
        return false;

    Split split = {0};
    for (bool ok = true; ok && *cursor; place->line++) {
        /* Files joined with cat have a mark at the start of each. */
        if (strncmp(cursor, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            cursor += strlen(BYTE_ORDER_MARK);
        char *end = cursor + strcspn(cursor, "\r\n");
        char *next = end + (*end != 0) + (*end == '\r' && end[1] == '\n');
        *end = 0;
        ok = split_line(&split, cursor, place, err)
             && (!split.word || read_statement(text, *place, &split, depth, err));
        cursor = next;
    }
    free(split.pairs);
    return !err->failed;
}

/* A long text is cut into parts, which threads read ahead. A part that has a fault, or a line whose
 * meaning depends on those before it, is read again in its turn. */
typedef struct Reading {
    Text *text;
    const TextSource *source;
    Statement place;
    Bytes left;
    int depth;
} Reading;

typedef struct Part {
    Bytes bytes;
    Text text;
    Statement place; /* counted from line 0 */
    bool is_read;
} Part;

static bool cut_part(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn, (void)err;
    Reading *r = job;
    const size_t least = LESSER(r->left.size, PART_BYTES);
    const uint8_t *end = memchr(r->left.data + least, '\n', r->left.size - least);
    const size_t size = end ? (size_t)(end + 1 - r->left.data) : r->left.size;
    *(Part *)scratch = (Part){.bytes = {r->left.data, size},
                              .text.language = r->text->language,
                              .place.source = r->source};
    r->left = (Bytes){r->left.data + size, r->left.size - size};
    return size > 0;
}

static bool read_ahead(void *job, void *scratch, size_t turn, Error *err)
{
    (void)job, (void)turn, (void)err;
    Part *part = scratch;
    part->is_read = read_run(&part->text, &part->place, part->bytes, OUT_OF_TURN, &(Error){0})
                    && part->text.file_count == 0;
    return true;
}

static bool join_part(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Reading *r = job;
    Part *part = scratch;
    Text *text = r->text;
    const size_t count = text->count + part->text.count;
    if (!part->is_read || count > text->language->statement_limit)
        return read_run(text, &r->place, part->bytes, r->depth, err);
    if (!RESERVE(text->statements, text->capacity, count, err))
        return false;
    for (size_t i = 0; i < part->text.count; i++) {
        text->statements[text->count] = part->text.statements[i];
        text->statements[text->count++].line += r->place.line;
    }
    r->place.line += part->place.line;
    arena_adopt(&text->arena, &part->text.arena);
    return true;
}

static void free_part(void *scratch)
{
    text_free(&((Part *)scratch)->text);
}

static bool read_lines(Text *text, TextSource source, uint32_t line, Bytes bytes, int depth,
                       Error *err)
{
    TextSource *kept = arena_take(&text->arena, sizeof *kept, err);
    if (!kept)
        return false;
    *kept = source;
    Reading reading = {text, kept, {.source = kept, .line = line}, bytes, depth};
    const size_t parts = DIVIDE_UP(bytes.size, PART_BYTES);
    if (parts < 2)
        return read_run(text, &reading.place, bytes, depth, err);
    return relay_run(&(Relay){.job = &reading,
                              .turns = parts,
                              .scratch_size = sizeof(Part),
                              .fetch = cut_part,
                              .work = read_ahead,
                              .deliver = join_part,
                              .finish = free_part},
                     err);
}

static bool check_is_text(const Text *text, const Input *input, Bytes bytes, Error *err)
{
    if (stream_recognise(bytes))
        return fail(err,
                    "%s: a stream, but this stage reads a %s's text; it is already past this stage",
                    input->name, text->language->name);
    return !memchr(bytes.data, 0, bytes.size)
           || fail(err, "%s: not UTF-8 text; give a %s, saved as UTF-8", input->name,
                   text->language->name);
}

static bool check_size(const Input *input, size_t size, size_t room, Error *err)
{
    return size <= room
           || fail(err, "%s: the text passes the limit of %d bytes", input->name, TEXT_BYTES_LIMIT);
}

static bool read_input(Text *text, Input *input, int depth, Error *err)
{
    const size_t room = TEXT_BYTES_LIMIT - text->bytes_read;
    Bytes bytes = {0};
    if (!input_peek(&bytes, input, FIRST_LOOK, err) || !check_is_text(text, input, bytes, err)
        || !check_size(input, input_known_size(input), room, err)
        || !input_peek(&bytes, input, room + 1, err) || !check_is_text(text, input, bytes, err)
        || !check_size(input, bytes.size, room, err))
        return false;
    text->bytes_read += bytes.size;
    return read_lines(text, (TextSource){input->name, input->path}, 1, bytes, depth, err);
}

bool text_read(Text *text, Input *input, Error *err)
{
    if (input->path) {
        if (!RESERVE(text->files, text->file_capacity, text->file_count + 1, err))
            return false;
        text->files[text->file_count++] = input->path;
    }
    return read_input(text, input, 0, err) && set_apply(text, err);
}

bool text_add(Text *text, const char *name, uint32_t first_line, const char *lines, Error *err)
{
    const Bytes bytes = {(const uint8_t *)lines, strlen(lines)};
    return read_lines(text, (TextSource){.name = name}, first_line, bytes, 0, err)
           && set_apply(text, err);
}

bool text_imply(Text *text, const char *name, const char *lines, Error *err)
{
    const size_t first = text->count;
    const bool ok = text_add(text, name, 1, lines, err);
    for (size_t i = first; i < text->count; i++)
        text->statements[i].implied = true;
    return ok;
}

bool text_files(Paths *files, const Text *text, Error *err)
{
    for (size_t i = 0; i < text->file_count; i++)
        if (!paths_add(files, text->files[i], err))
            return false;
    return true;
}

void text_free(Text *text)
{
    free(text->statements);
    free(text->files);
    free(text->definitions);
    arena_free(&text->arena);
    *text = (Text){0};
}
