/* What an OBJ says, between its text and its shells. Private to this folder. */
#pragma once

#include "formats/mtl_read.h"

/* Each counts from 1. A place or a normal that is zero, or past the last, is none. */
typedef struct Corner {
    uint32_t vertex, place, normal;
} Corner;

/* Faces that follow one usemtl line. */
typedef struct FaceRun {
    Span material;
    size_t corner_count;
} FaceRun;

typedef struct Obj {
    vec3 *positions, *colours, *normals; /* colours are NULL unless the first vertex has one */
    vec2 *places;
    Corner *corners;
    uint32_t *face_sizes;
    FaceRun *runs;
    size_t vertex_count, normal_count, place_count, corner_count, face_count, run_count;
    size_t position_capacity, colour_capacity, normal_capacity, place_capacity, corner_capacity,
        face_capacity, run_capacity;
    Materials materials;
    Point origin;
} Obj;

/* Gives the soup a shell for each run. Every corner's vertex must be there. */
bool obj_pour(Soup *soup, Obj *obj, Error *err);
