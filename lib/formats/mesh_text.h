/* Walking the text of an OBJ, an MTL or an STL: lines of a keyword and numbers. Private to this
 * folder. */
#pragma once

#include "base/affine.h"
#include "formats/rows.h"

enum { LINE_NUMBERS = 7 };

/* Set `name`, `rest` and `err` in a zeroed one. */
typedef struct MeshText {
    const char *name;
    Span rest;
    size_t line; /* the number of the last one taken */
    Error *err;
    Point origin; /* of the positions */
} MeshText;

typedef struct Numbers {
    double values[LINE_NUMBERS];
    size_t count;
} Numbers;

/* Takes the next line that is not empty, and its first word. False at the end, or on failure. */
bool mesh_text_next(MeshText *text, Span *keyword, Span *line);

/* Takes a line of `least` or more numbers. */
bool mesh_text_numbers(Numbers *numbers, const MeshText *text, Span line, size_t least);

/* Looks ahead at the lines with this keyword. If they lie so far from zero that floats would lose
 * their detail, the first becomes the origin. */
void mesh_text_choose_origin(MeshText *text, const char *keyword);

/* The first three numbers, about the origin. */
vec3 mesh_text_position(const MeshText *text, const Numbers *numbers);

/* Fails at the current line. */
bool mesh_text_refuse(const MeshText *text, const char *what);
