/* What runs in assimp's process. Private to this folder. Nothing is freed there, since the process
 * ends as soon as it has handed over its soup. */
#pragma once

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <sys/resource.h>

#include "soup/assimp.h"

typedef struct Reading {
    Soup *soup;
    const Gltf *gltf;
    const struct aiScene *scene;
    const char *input_name;
    char last_path[PATH_MAX]; /* of the last other file that assimp opened; or empty */
    Error *err;

    struct rlimit given_time, given_memory;
    size_t first_bytes, bytes_served; /* of its address space, and of files */

    __typeof__(aiGetMaterialFloatArray) *get_floats;
    __typeof__(aiGetMaterialIntegerArray) *get_integers;
    __typeof__(aiGetMaterialString) *get_string;
} Reading;

/* Loads the library, and sets the scene and the functions. */
bool assimp_import(Reading *reading);

/* Fills the soup from the scene. */
bool assimp_pour(Reading *reading);

/* Converts a material, and adds its pictures to the soup. */
bool assimp_skin(Skin *skin, const struct aiMaterial *material, bool has_colours, Reading *reading);
