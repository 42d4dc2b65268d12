/* The table of a scene and every other that it shows, however deeply. They share one store. */
#pragma once

#include <sys/types.h>

#include "scene/scene.h"

enum { WORLD_LIMIT = 64 };

/* How packed text names a world that came with it, by this and its number. */
#define WORLD_NAME "world:"

struct Worlds {
    Store store;
    Scene *scenes[WORLD_LIMIT]; /* the first is the one that was read, and owns the rest */
    struct {
        dev_t device;
        ino_t inode;
    } files[WORLD_LIMIT]; /* zero for those that came packed */
    uint32_t count, packed_count;
};

/* Starts the first scene of a new table. `input` is its text, or NULL. */
bool worlds_begin(Scene *scene, const Input *input, Error *err);

/* Starts one more. NULL on failure. */
Scene *worlds_add(Worlds *worlds, Error *err);

/* Finds or reads the world that a `world` line names. Failures are at the line, or in that text. */
bool worlds_open(uint32_t *number, Worlds *worlds, const Statement *line, Error *err);

/* text_files(), for each. */
bool worlds_files(Paths *files, const Worlds *worlds, Error *err);
