/* A scene: its lines, sorted out by kind, and the store of what they name. stage.h gives what it
 * is at one moment. */
#pragma once

#include "scene/baked.h"
#include "scene/language.h"
#include "scene/store.h"

#define SCENE_NO_ASSET UINT32_MAX

typedef struct SceneInstance {
    const Statement *line;
    uint32_t asset;
    uint32_t brush; /* a built-in one, or BRUSH_BUILT_IN more than an asset */
    bool is_skin;   /* it is of membrane or amber */
    bool spills;    /* it is amber, and lights what is near */
} SceneInstance;

typedef struct SceneOpening {
    const Statement *line;
    uint32_t world; /* that it shows */
} SceneOpening;

/* The frames from `start` on, until the next shot's, seen through one camera. */
typedef struct Shot {
    const Statement *camera;
    int32_t start;
} Shot;

typedef struct SceneChanges {
    const char *const *lines; /* read after the scene's own */
    size_t line_count;
    int turntable; /* frames in one turn; zero for none */
} SceneChanges;

typedef struct Worlds Worlds;

typedef struct Scene {
    Text text;
    Worlds *worlds;      /* the table that it is in; see worlds.h */
    Store *store;        /* the table's */
    uint32_t number;     /* its place there */
    uint32_t *assets;    /* for each line, the asset or world in its file, or SCENE_NO_ASSET */
    int32_t first, last; /* the same for all worlds */
    int turntable;
    bool painted;       /* some instance has a looseness */
    bool in_orb;        /* an orb shows it */
    bool follows_input; /* a bare model whose own frames are the scene's */

    SceneInstance *instances; /* those that may change from frame to frame come first */
    size_t instance_count, changing_count, skin_count;
    Shot *shots; /* in order; there is at least one */
    size_t shot_count;
    const Statement **lights; /* the suns */
    size_t light_count;
    const Statement **lamps; /* and spots */
    size_t lamp_count, halo_count;
    const Statement **air; /* fog and occluders */
    size_t air_count, air_capacity, fog_count;
    SceneOpening *openings;
    size_t opening_count, opening_capacity;
    const Statement **ripples;
    size_t ripple_count, ripple_capacity;
    const Statement *sky, *ground; /* either may be NULL */
    const Statement **probe_boxes;
    size_t probe_box_count;
    Baked baked;
} Scene;

/* Reads a scene's text, and opens the files that it names. The scene must then stay where it is. */
bool scene_from_text(Scene *scene, Input *input, Error *err);

/* Reads a packed scene, or makes one of a bare model. The reader is kept, and read on as the
 * scene's frames are fetched. */
bool scene_from_stream(Scene *scene, StreamReader *reader, const SceneChanges *changes, Error *err);

/* The asset or world in a line's file, or SCENE_NO_ASSET. */
static inline uint32_t scene_asset(const Scene *scene, const Statement *line)
{
    return scene->assets[line - scene->text.statements];
}

/* Which of its model's frames an instance shows in a frame of the scene. */
int32_t scene_model_frame(const Scene *scene, const SceneInstance *instance, int32_t frame);

/* That of the outermost scene, whose time all worlds keep. */
double scene_fps(const Scene *scene);

const Shot *scene_shot(const Scene *scene, int32_t frame);

/* Frees the first scene of a table, and with it the rest. Safe on a zeroed Scene. */
void scene_free(Scene *scene);
