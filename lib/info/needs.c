#include "info/needs.h"

#include "base/memory.h"
#include "scene/language.h"
#include "stream/reader.h"

typedef struct Search {
    Paths *files;
    Paths worlds, real_worlds; /* as named, and without links, by which a repeat is known */
} Search;

static bool note_world(Search *search, const char *path, Error *err)
{
    char real[PATH_MAX];
    return !path || !realpath(path, real) || paths_has(&search->real_worlds, real)
           || (paths_add(&search->real_worlds, real, err) && paths_add(&search->worlds, path, err));
}

static bool search_text(Search *search, Input *input, Error *err)
{
    Text text = {.language = &scene_language, .is_plan = true};
    bool ok = text_read(&text, input, err) && text_files(search->files, &text, err);
    for (size_t i = 0; ok && i < text.count; i++)
        ok = !text_is(&text.statements[i], "world")
             || note_world(search, text_path(&text.statements[i]), err);
    text_free(&text);
    return ok;
}

static bool search_world(Search *search, const char *path, Error *err)
{
    Input input = {0};
    Bytes start = {0};
    const bool ok = input_open(&input, path, err)
                    && input_peek(&start, &input, STREAM_MAGIC_SIZE, err)
                    && (stream_recognise(start) || search_text(search, &input, err));
    input_close(&input);
    return ok;
}

bool scene_needs(Paths *files, Input *input, Error *err)
{
    Search search = {.files = files};
    bool ok = search_text(&search, input, err);
    char path[PATH_MAX]; /* a copy, since the list moves as it grows */
    for (size_t at = 0; ok && at < search.worlds.size; at += strlen(path) + 1) {
        snprintf(path, sizeof path, "%s", search.worlds.names + at);
        ok = search_world(&search, path, err);
    }
    free(search.worlds.names);
    free(search.real_worlds.names);
    return ok;
}
