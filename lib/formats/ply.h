/* The parts of the PLY reader. Private to this folder. */
#pragma once

#include "formats/cloud.h"

enum {
    PLY_HEADER_LIMIT = 1 << 20,
    PLY_LINE_LIMIT = 4 << 20,
    PLY_NAME_SIZE = 64, /* longer names are cut */
};

typedef enum PlyEncoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef struct PlyType {
    uint8_t size; /* zero for no type */
    bool is_real, is_signed;
} PlyType;

typedef struct PlyProperty {
    char name[PLY_NAME_SIZE];
    PlyType type;
    PlyType length_type; /* only a list has one */
    Field field;
} PlyProperty;

typedef struct PlyElement {
    char name[PLY_NAME_SIZE];
    uint64_t count;
    PlyProperty *properties;
    size_t property_count, property_capacity;
} PlyElement;

typedef struct Ply {
    Input *in;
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

/* Whether an input that starts with these bytes, eight or more, is a PLY. */
bool ply_recognise(Bytes start);

/* Reads a whole file that holds a point cloud. */
bool ply_read(Cloud *cloud, Input *in, Error *err);

/* Takes the header. Every property's field is FIELD_NONE. */
bool ply_open(Ply *ply, Input *in, Error *err);

/* These take an element's rows, and add them to `cloud` unless it is NULL. */
bool ply_take_binary(Cloud *cloud, Ply *ply, const PlyElement *element, Error *err);
bool ply_take_text(Cloud *cloud, Ply *ply, const PlyElement *element, Error *err);

/* Fails, saying that the file's `size` bytes hold only `rows` of an element's rows. */
bool ply_cut_short(const Ply *ply, const PlyElement *element, uint64_t rows, uint64_t size,
                   Error *err);

void ply_free(Ply *ply);
