/* The scene stream: a scene's text with everything that it names, as impasto-stream(5) gives it. */
#pragma once

#include "scene/scene.h"
#include "stream/writer.h"

/* How packed text names an asset that came with it, by this and its number. */
#define PACK_NAME "packed:"

/* stream_begin(), for a scene. */
bool pack_begin(StreamWriter *writer, const Scene *scene, const char *history, Error *err);

/* Writes the whole stream but for any bake, reading the scene's models as it goes. */
bool pack_write(StreamWriter *writer, Scene *scene, Error *err);

/* After pack_begin(): copies a pack that has just been opened, and has no bake, adding one for each
 * of its worlds. */
bool pack_write_baked(StreamWriter *writer, const Baked *bakes, size_t count, StreamReader *reader,
                      Error *err);

/* Reads the bakes, the texts and the images, and tells the store where the models will come from.
 */
bool pack_read(Scene *scene, StreamReader *reader, Error *err);

/* Whether a path is the name of one of `count` assets or worlds; `form` is PACK_NAME or WORLD_NAME.
 */
bool pack_parse_name(uint32_t *number, const char *form, const char *path, size_t count);
