/* The text that sculpts and scenes share, as impasto-text(5) gives it. Set `language` in a zeroed
 * Text, read files and lines into it, call text_finish(), then ask its statements for values. */
#pragma once

#include <stdio.h>

#include "base/affine.h"
#include "base/arena.h"
#include "base/paths.h"
#include "stream/input.h"
#include "stream/output.h"
#include "text/language.h"

enum { TEXT_NESTING_LIMIT = 64, TEXT_BYTES_LIMIT = 1 << 30, TEXT_FILES_LIMIT = 100000 };

typedef struct Assignment Assignment;
typedef struct Value Value;

/* Where a line came from. */
typedef struct TextSource {
    const char *name; /* for messages */
    const char *path; /* what its paths are relative to; NULL for the current directory */
} TextSource;

typedef struct Statement {
    const Form *form;
    const char *name;              /* what followed the word; NULL if nothing did */
    const struct Statement *group; /* the line that `in=` names, or NULL; after text_finish() */
    Value *values;
    const TextSource *source;
    uint32_t line;
    uint8_t word; /* its place in form->words */
    bool implied; /* no user wrote it, so its faults are placed at the last `set` to change it */
} Statement;

typedef struct Text {
    const Language *language;
    bool is_plan; /* it is read only for its files, which may be still to be made, includes too */
    Statement *statements; /* in order, with includes read and `set` applied */
    size_t count;
    int32_t first, last; /* the frames; after text_finish() */
    double fps;

    const char **files; /* every file that was read or named by a KEY_PATH, perhaps twice */
    size_t file_count;

    size_t capacity, file_capacity, bytes_read, lines_set;
    Assignment *assignments, *last_assignment; /* still to be applied */
    const Statement **definitions;             /* sorted */
    size_t definition_count;
    Arena arena;
} Text;

/* Reads all of an input, and the files that it includes. */
bool text_read(Text *text, Input *input, Error *err);

/* Reads text from memory. Messages call it `name`, which is kept, and count from `first_line`. */
bool text_add(Text *text, const char *name, uint32_t first_line, const char *lines, Error *err);

/* Likewise, for lines that stand for a tool's defaults; see Statement.implied. */
bool text_imply(Text *text, const char *name, const char *lines, Error *err);

/* Checks required keys, joins lines to their groups, and settles the frames. */
bool text_finish(Text *text, Error *err);

/* The NAME_DEFINED line with this word and name, or NULL. */
const Statement *text_defined(const Text *text, const char *word, const char *name);

/* The same, but if there is none it fails at `user`, and suggests the nearest name. */
const Statement *text_find(const Text *text, const char *word, const char *name,
                           const Statement *user, Error *err);

/* Adds text->files to a list. */
bool text_files(Paths *files, const Text *text, Error *err);

/* Writes a statement as a line that reads back the same, with `path` for its KEY_PATH. */
void text_print(FILE *out, const Statement *statement, const char *path);

void text_free(Text *text);

/* Records a failure at the statement's file and line. */
void text_error(const Statement *statement, Error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define text_fail(...) (text_error(__VA_ARGS__), error_result())

/* Whether the line starts with this word. */
bool text_is(const Statement *statement, const char *word);

bool text_has(const Statement *statement, const Key *key);

/* Whether any value of the line, or of a group that it is in, has more than one keyframe. */
bool text_is_keyed(const Statement *statement);

/* A key's value at a frame, or its fallback. A smooth value never passes its keyframes'. */
double text_number(const Statement *statement, const Key *key, double frame);
Point text_vector(const Statement *statement, const Key *key, double frame);

/* How many numbers a KEY_LIST holds; zero if it is not given. text_list() writes that many. */
size_t text_list_size(const Statement *statement, const Key *key);
void text_list(double *out, const Statement *statement, const Key *key, double frame);

/* A KEY_TEXT or KEY_PATH; NULL if it is not given. */
const char *text_string(const Statement *statement, const Key *key);

/* The line's KEY_PATH, whatever its name; NULL if it has none. */
const char *text_path(const Statement *statement);

/* The line's own `scale`, `rotate` and `at`, without those of its groups. */
Affine text_placement(const Statement *statement, double frame);

/* The placement that the line's groups give it. */
Affine text_group_placement(const Statement *statement, double frame);
