/* Reading a mesh with assimp, which is loaded only then, and in a process of its own: on a
 * malformed file it may crash, loop or ask for all of memory. */
#pragma once

#include "soup/soup.h"

typedef enum ForeignFormat { FOREIGN_OBJ, FOREIGN_STL, FOREIGN_GLTF, FOREIGN_GLB } ForeignFormat;

typedef struct Foreign {
    ForeignFormat format;
    Bytes bytes;
    Point origin;   /* what has been taken from its coordinates, since assimp has only floats */
    bool is_linear; /* the colours of its materials are, and not sRGB */
} Foreign;

/* Fills a soup that has only its name and path. */
bool assimp_read(Soup *soup, const Foreign *foreign, Error *err);
