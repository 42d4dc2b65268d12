/* The materials of an OBJ, from its MTL files. Private to this folder. */
#pragma once

#include "formats/rows.h"
#include "soup/soup.h"

/* Set `soup` and `is_blenders` in a zeroed one. */
typedef struct Materials {
    Soup *soup;
    bool is_blenders; /* so its colours are linear, and its exponents have their own scale */

    struct MtlFile **files;
    struct Definition *definitions;
    size_t file_count, count, file_capacity, capacity;
    bool is_sorted;
} Materials;

/* Adds those of the files that a mtllib line names. One that is not found goes on the soup's
 * missing list. */
bool materials_load(Materials *materials, Span names, Error *err);

/* Makes the skin of a material, and adds its pictures to the soup. An unknown name gives grey, and
 * so does none, unless there is just one material. */
bool materials_skin(Skin *skin, Materials *materials, Span name, bool has_colours, Error *err);

void materials_free(Materials *materials);
