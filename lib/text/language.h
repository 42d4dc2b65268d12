/* A language is a table: the forms that its lines may take, and the keys of each. The reader
 * checks text against it, so that what a language's own code gets is already well formed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* No number in any text is larger. */
#define TEXT_NUMBER_LIMIT 1e12

typedef enum KeyType {
    KEY_NUMBER,
    KEY_VECTOR, /* three numbers */
    KEY_SCALE,  /* three numbers, or one for all three */
    KEY_COLOUR, /* written in sRGB; held and mixed in linear light */
    KEY_LIST,   /* any count of numbers, the same at each keyframe */
    KEY_WORD,   /* one of `choices`; read it as a number, which is its place among them */
    KEY_TEXT,
    KEY_PATH, /* text, made to lead from the current directory to the file */
} KeyType;

typedef enum KeyRange {
    RANGE_ANY,
    RANGE_POSITIVE,
    RANGE_NOT_NEGATIVE,
    RANGE_NOT_ZERO,
    RANGE_BETWEEN, /* from `min` to `max` */
} KeyRange;

/* A key is known by its address, so two forms may give one name different meanings. */
typedef struct Key {
    const char *name;
    KeyType type;
    KeyRange range; /* of each number, at each keyframe */
    double min, max;
    double fallback; /* each number's value where the key is not given */
    bool required;
    bool whole;          /* only whole numbers may be written; between keyframes they are not */
    const char *choices; /* such as "linear|smooth" */
} Key;

/* A list of keys, for a Form at file scope. */
#define KEYS(...) ((const Key *const[]){__VA_ARGS__, NULL})

typedef enum NameRole {
    NAME_NONE,
    NAME_FREE,    /* any name follows the word */
    NAME_DEFINED, /* likewise, but no two lines of the form share one; see text_find() */
} NameRole;

typedef struct Form {
    const char *words; /* how the line starts: "camera", or any of "add|subtract" */
    const char *kind;  /* a fixed second word, such as "sphere"; forms with one share `words` */
    NameRole name;
    const Key *const *keys[6]; /* each list ends with NULL; any may be left out */
} Form;

typedef struct Language {
    const char *name;  /* "sculpt" */
    const Form *forms; /* `include`, `set` and `frames` are built in; `group` is not */
    size_t form_count;
    size_t statement_limit;
    const char *foreign_words;  /* those that show a text to be in another language; or NULL */
    const char *foreign_advice; /* what to do with such a text */
} Language;

/* The keys of a placed line. Every line also takes `ease`. */
extern const Key key_at, key_rotate, key_scale, key_in;
