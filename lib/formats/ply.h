/* The parts of the PLY reader. Private to this folder. */
#pragma once

#include "base/memory.h"
#include "formats/cloud.h"
#include "soup/soup.h"

enum {
    PLY_HEADER_LIMIT = 1 << 20,
    PLY_LINE_LIMIT = 4 << 20,
    PLY_NAME_SIZE = 64, /* longer names are cut */
    PLY_UNUSED = -1,
};

typedef enum PlyEncoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef struct PlyType {
    uint8_t size; /* zero for no type */
    bool is_real, is_signed;
} PlyType;

#define PLY_NO_INDEX UINT32_MAX

/* The items of a list, from all of an element's rows in turn. */
typedef struct PlyList {
    bool holds_floats; /* their bits; or else indices, with PLY_NO_INDEX for what cannot be one */
    uint32_t *items;
    size_t count, capacity;
} PlyList;

typedef struct PlyProperty {
    char name[PLY_NAME_SIZE];
    PlyType type;
    PlyType length_type; /* only a list has one */
    int column;          /* of a Batch, or PLY_UNUSED; a list puts its length there */
    PlyList *list;       /* where a list's items go, or NULL */
} PlyProperty;

typedef struct PlyElement {
    char name[PLY_NAME_SIZE];
    uint64_t count;
    PlyProperty *properties;
    size_t property_count, property_capacity;
    Sink sink; /* with no target, the rows are passed over */
} PlyElement;

typedef struct Ply {
    Input *in;
    char *header; /* its text */
    PlyEncoding encoding;
    PlyElement *elements;
    size_t element_count, element_capacity;
    uint64_t line; /* the number of the last one taken */
} Ply;

/* The type of the number that a property starts with in each row. */
static inline PlyType ply_leading_type(const PlyProperty *property)
{
    return property->length_type.size ? property->length_type : property->type;
}

static inline bool ply_keep(PlyList *list, double item, Error *err)
{
    if (list->count == list->capacity
        && !RESERVE(list->items, list->capacity, list->count + 1, err))
        return false;
    list->items[list->count++] = list->holds_floats                 ? floatBitsToUint((float)item)
                                 : item >= 0 && item < PLY_NO_INDEX ? (uint32_t)item
                                                                    : PLY_NO_INDEX;
    return true;
}

/* Whether an input that starts with these bytes, eight or more, is a PLY. */
bool ply_recognise(Bytes start);

/* Reads a whole file: a point cloud or Gaussians into the cloud, or a mesh into the soup, which
 * then has shells. */
bool ply_read(Cloud *cloud, Soup *soup, Input *in, Error *err);

/* Takes the header. No property has a column yet, and no element a sink. */
bool ply_open(Ply *ply, Input *in, Error *err);

/* The first property with one of these names, such as "x|px", or NULL. */
const PlyProperty *ply_find_property(const PlyElement *element, const char *names);

Storage ply_storage(const Ply *ply, const PlyProperty *property);

/* Takes all that follows the header, and gives each element's rows to its sink. */
bool ply_take_elements(Ply *ply, Error *err);

/* These take one element's rows. */
bool ply_take_binary(Ply *ply, const PlyElement *element, Error *err);
bool ply_take_text(Ply *ply, const PlyElement *element, Error *err);

/* Tells the element's sink, if it has one, how many rows there are so far. */
static inline bool ply_resize(const PlyElement *element, size_t rows, Error *err)
{
    return !element->sink.target || element->sink.resize(element->sink.target, rows, err);
}

/* Fails, saying that the file's `size` bytes hold only `rows` of an element's rows. */
bool ply_cut_short(const Ply *ply, const PlyElement *element, uint64_t rows, uint64_t size,
                   Error *err);

void ply_free(Ply *ply);
