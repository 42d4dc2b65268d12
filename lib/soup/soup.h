/* Another tool's mesh on its way in, whatever the file's format: triangles, which need not join
 * up, and what they are made of. voxelise.h turns it into splats. */
#pragma once

#include "base/affine.h"
#include "base/paths.h"
#include "soup/bitmap.h"

enum {
    SOUP_TRIANGLES_LIMIT = 400000000, /* each copy's counted */
    SOUP_UV_SETS = 2,
    SOUP_NOTE_SIZE = 512,
};

/* A picture on a surface. */
typedef struct Mapping {
    uint32_t bitmap; /* one more than its index; zero for none */
    uint32_t uv_set;
    vec2 u, v, at; /* a vertex's two coordinates give the place at + u * first + v * second */
    Sampler sampler;
} Mapping;

typedef enum Map {
    MAP_COLOUR,
    MAP_ALPHA,
    MAP_ROUGHNESS, /* in green */
    MAP_METAL,     /* in blue */
    MAP_EMISSION,
    MAP_COUNT,
} Map;

typedef enum Alpha { ALPHA_IGNORED, ALPHA_CUTS, ALPHA_BLENDS } Alpha;

/* A material, in glTF's terms and in linear light. Maps and vertex colours multiply it. */
typedef struct Skin {
    Pixel colour;
    vec3 emission;
    float roughness, metal;
    Alpha alpha;
    float cutoff; /* the least alpha that ALPHA_CUTS keeps */
    Mapping maps[MAP_COUNT];
} Skin;

#define SKIN_WHITE ((Skin){.colour = {1, 1, 1, 1}, .roughness = 1})
#define SKIN_GREY ((Skin){.colour = {0.6038f, 0.6038f, 0.6038f, 1}, .roughness = 1}) /* #cccccc */

/* Triangles of one skin. Of the vertices' arrays, all but the first may be NULL. */
typedef struct Shell {
    vec3 *positions, *normals;
    uint32_t *colours; /* as in a Material */
    vec2 *uvs[SOUP_UV_SETS];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count, triangle_capacity;
    Skin skin;
} Shell;

/* One use of a shell. */
typedef struct Copy {
    size_t shell;
    Affine place; /* into the file's own space */
} Copy;

/* Set `name` and `path` as an Input has them, in a zeroed Soup. It owns all its arrays. */
typedef struct Soup {
    const char *name, *path;
    Shell *shells;
    Copy *copies;
    Bitmap *bitmaps;
    size_t shell_count, copy_count, bitmap_count;
    size_t shell_capacity, copy_capacity, bitmap_capacity;
    size_t triangle_count;        /* in all copies */
    Paths companions;             /* the other files that were read for it */
    char missing[SOUP_NOTE_SIZE]; /* a list of the files that it had to do without */
} Soup;

/* The result is zeroed, and lasts until the next is added. NULL on failure. */
Shell *soup_add_shell(Soup *soup, Error *err);

/* Adds the triangles of a face, whose corners are indices of the shell's positions. A point or a
 * line has none. `number` and `name` are for messages. */
bool shell_add_face(Shell *shell, const uint32_t *corners, size_t count, size_t number,
                    const char *name, Error *err);

/* Fails, saying that it has too many triangles. */
bool soup_refuse_size(const Soup *soup, Error *err);

/* The shell has all its triangles. */
bool soup_add_copy(Soup *soup, size_t shell, const Affine *place, Error *err);

/* These give a mapping a picture, shared with any other of the same name and use. The second
 * looks for its file near the one at `beside`; one that is not found, or is of an unknown
 * format, goes on the missing list. */
bool soup_map_bytes(Mapping *mapping, Soup *soup, const char *name, Bytes file, BitmapUse use,
                    Error *err);
bool soup_map_file(Mapping *mapping, Soup *soup, const char *name, const char *beside,
                   BitmapUse use, Error *err);

void soup_note_missing(Soup *soup, const char *name, const char *remark);

/* Decodes the pictures. */
bool soup_decode(Soup *soup, Error *err);

void shell_free(Shell *shell);
void soup_free(Soup *soup);
