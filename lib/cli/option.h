/* Options, described as data: one row gives an option's spelling, its help and its value. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Option Option;

/* Reads an option's argument into option->target. */
typedef bool OptionParser(const Option *option, const char *text, Error *err);

struct Option {
    char letter;          /* zero if it has only a name */
    const char *name;     /* the long form, without its dashes */
    const char *argument; /* what the help calls it; NULL if it takes none */
    const char *help;     /* a few words, with the default in brackets */
    OptionParser *parse;
    void *target;
    double min, max; /* of a number */
    bool unrecorded; /* left out of a stream's history: it names a file, or changes no byte */
};

/* The arguments of an option that may be repeated. The caller frees `texts`. */
typedef struct OptionTexts {
    const char **texts;
    size_t count, capacity;
} OptionTexts;

OptionParser option_flag;    /* into a bool */
OptionParser option_integer; /* into an int, from min to max */
OptionParser option_number;  /* into a double, from min to max */
OptionParser option_word;    /* into an int or enum: its place in an argument such as "lz4|zlib" */
OptionParser option_text;    /* into a const char * */
OptionParser option_texts;   /* into an OptionTexts */
