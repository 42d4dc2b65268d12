#include "scene/worlds.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "scene/pack.h"

/* Every scene begins with this line, so that `set camera` has one to reach. It counts only if
 * there is no other camera. */
#define AUTOMATIC_CAMERA "camera"

static bool begin(Scene *scene, Worlds *worlds, Error *err)
{
    *scene = (Scene){.text.language = &scene_language,
                     .worlds = worlds,
                     .store = &worlds->store,
                     .number = worlds->count};
    worlds->scenes[worlds->count++] = scene;
    return text_imply(&scene->text, "the automatic camera", AUTOMATIC_CAMERA, err);
}

static void note_file(Worlds *worlds, const struct stat *about)
{
    worlds->files[worlds->count - 1].device = about->st_dev;
    worlds->files[worlds->count - 1].inode = about->st_ino;
}

bool worlds_begin(Scene *scene, const Input *input, Error *err)
{
    *scene = (Scene){0};
    Worlds *worlds = memory_zeroed(1, sizeof *worlds, err);
    if (!worlds || !begin(scene, worlds, err))
        return false;
    struct stat about;
    if (input && fstat(input->fd, &about) == 0)
        note_file(worlds, &about);
    return true;
}

Scene *worlds_add(Worlds *worlds, Error *err)
{
    if (worlds->count == WORLD_LIMIT)
        error_record(err, "the scene passes the limit of %d worlds", WORLD_LIMIT);
    Scene *scene = err->failed ? NULL : memory_array(1, sizeof *scene, err);
    return scene && begin(scene, worlds, err) ? scene : NULL;
}

static Scene *open_text(Input *input, Worlds *worlds, const char *path, Error *err)
{
    Bytes start = {0};
    if (!input_open(input, path, err) || !input_peek(&start, input, STREAM_MAGIC_SIZE, err))
        return NULL;
    if (start.size == 0 || stream_recognise(start))
        error_record(err, "%s is %s; a world is the text of a scene", path,
                     start.size ? "a stream" : "empty");
    return worlds_add(worlds, err);
}

bool worlds_open(uint32_t *number, Worlds *worlds, const Statement *line, Error *err)
{
    const char *path = text_path(line);
    if (pack_parse_name(number, WORLD_NAME, path, worlds->packed_count))
        return true;
    struct stat about = {0};
    const bool exists = stat(path, &about) == 0;
    for (*number = 0; *number < worlds->count; ++*number)
        if (exists && worlds->files[*number].device == about.st_dev
            && worlds->files[*number].inode == about.st_ino)
            return true;

    Input input = {0};
    Error why = {0};
    Scene *scene = open_text(&input, worlds, path, &why);
    if (scene)
        note_file(worlds, &about);
    const bool ok =
        scene ? text_read(&scene->text, &input, err) : text_fail(line, err, "%s", why.message);
    input_close(&input);
    return ok;
}

bool worlds_files(Paths *files, const Worlds *worlds, Error *err)
{
    for (uint32_t i = 0; i < worlds->count; i++)
        if (!text_files(files, &worlds->scenes[i]->text, err))
            return false;
    return true;
}
