/* Reading glTF with assimp, which is loaded only then, and in a process of its own: on a
 * malformed file it may crash, loop or ask for all of memory. */
#pragma once

#include "soup/soup.h"

typedef struct Gltf {
    Bytes bytes;
    bool is_binary;
} Gltf;

/* Fills a soup that has only its name and path. */
bool assimp_read(Soup *soup, const Gltf *gltf, Error *err);
