#include "scene/scene.h"

#include "base/memory.h"
#include "scene/air.h"
#include "scene/chart.h"
#include "scene/manner.h"
#include "scene/opening.h"
#include "scene/pack.h"
#include "scene/skin.h"
#include "scene/transition.h"
#include "scene/worlds.h"

static bool open_asset(uint32_t *asset, Scene *scene, const Statement *line, Error *err)
{
    const char *path = text_path(line);
    if (line_kind(line) == LINE_WORLD)
        return worlds_open(asset, scene->worlds, line, err);
    return (pack_parse_name(asset, PACK_NAME, path, scene->store->given_count)
            || store_open(asset, scene->store, path, line, err))
           && (line_kind(line) != LINE_MODEL || scene->store->assets[*asset].reader
               || text_fail(line, err,
                            "%s is an image; a model is made by splat-cluster or splat-vq", path));
}

static bool open_assets(Scene *scene, Error *err)
{
    scene->assets = memory_array(scene->text.count, sizeof *scene->assets, err);
    for (size_t i = 0; i < scene->text.count && !err->failed; i++) {
        scene->assets[i] = SCENE_NO_ASSET;
        if (text_path(&scene->text.statements[i]))
            open_asset(&scene->assets[i], scene, &scene->text.statements[i], err);
    }
    return !err->failed;
}

static bool is_sequence(const Asset *asset)
{
    return asset->head.first < asset->head.last;
}

static bool add_instance(Scene *scene, const Statement *line, bool changing, Error *err)
{
    const Statement *model = text_find(&scene->text, "model", line->name, line, err);
    if (!model)
        return false;
    const uint32_t asset = scene_asset(scene, model);
    if (changing
        != (scene->turntable || text_is_keyed(line) || transition_wavers(line)
            || is_sequence(&scene->store->assets[asset])))
        return true;
    if (scene->instance_count == SCENE_INSTANCE_LIMIT)
        return text_fail(line, err, "the scene passes the limit of %d instances",
                         SCENE_INSTANCE_LIMIT);
    scene->instances[scene->instance_count++] = (SceneInstance){.line = line, .asset = asset};
    scene->changing_count += changing;
    return true;
}

static int compare_shots(const void *first, const void *second)
{
    const Shot *a = first, *b = second;
    return a->start != b->start ? a->start - b->start
                                : (a->camera > b->camera) - (a->camera < b->camera);
}

static void order_shots(Scene *scene)
{
    const size_t skipped = scene->shot_count > 1; /* the automatic camera */
    const size_t count = scene->shot_count;
    qsort(scene->shots + skipped, count - skipped, sizeof *scene->shots, compare_shots);
    scene->shot_count = 0;
    for (size_t i = skipped; i < count; i++) {
        Shot shot = scene->shots[i];
        shot.start = GREATER(shot.start, scene->first);
        scene->shot_count -=
            scene->shot_count > 0 && scene->shots[scene->shot_count - 1].start == shot.start;
        scene->shots[scene->shot_count++] = shot;
    }
    scene->shots[0].start = scene->first;
}

static bool names_image(const Scene *scene, const Statement *line, Error *err)
{
    const uint32_t asset = scene_asset(scene, line);
    return asset == SCENE_NO_ASSET || scene->store->assets[asset].radiance.texels
           || text_fail(line, err, "%s gives no light; a %s takes an EXR, a PNG or a PFM",
                        text_path(line), line->form->words);
}

static bool sort_line(Scene *scene, const Statement *line, size_t *suns, Error *err)
{
    switch (line_kind(line)) {
    case LINE_INSTANCE:
        return add_instance(scene, line, true, err);
    case LINE_CAMERA:
        /* One with no start begins the film, whatever its first frame. */
        scene->shots[scene->shot_count++] = (Shot){
            line, text_has(line, &scene_key_start) ? (int32_t)text_number(line, &scene_key_start, 0)
                                                   : scene->first};
        return true;
    case LINE_SUN:
        scene->lights[scene->light_count++] = line;
        return ++*suns <= SCENE_SUN_LIMIT
               || text_fail(line, err, "the scene passes the limit of %d suns", SCENE_SUN_LIMIT);
    case LINE_LAMP:
    case LINE_SPOT:
        scene->lamps[scene->lamp_count++] = line;
        if (text_has(line, &scene_key_halo) && ++scene->halo_count > SCENE_HALO_LIMIT)
            return text_fail(line, err, "the scene passes the limit of %d halos", SCENE_HALO_LIMIT);
        return scene->lamp_count <= SCENE_LAMP_LIMIT
                   ? names_image(scene, line, err)
                   : text_fail(line, err, "the scene passes the limit of %d lamps and spots",
                               SCENE_LAMP_LIMIT);
    case LINE_SKY:
        scene->sky = line;
        return text_path(line) && text_has(line, &scene_key_ground) ? text_fail(
                   line, err, "a panorama has its own lower half; give file or ground, not both")
                                                                    : names_image(scene, line, err);
    case LINE_PROBES:
        scene->probe_boxes[scene->probe_box_count++] = line;
        return true;
    case LINE_FOG:
    case LINE_OCCLUDER:
        return air_add_line(scene, line, err);
    case LINE_PORTAL:
    case LINE_ORB:
    case LINE_WATER:
        return opening_add_line(scene, line, err);
    case LINE_RIPPLE:
        return ripple_add_line(scene, line, err);
    case LINE_GROUND:
        scene->ground = line;
        return true;
    default:
        return true;
    }
}

static bool sort_lines(Scene *scene, Error *err)
{
    const Text *text = &scene->text;
    scene->instances = memory_array(text->count, sizeof *scene->instances, err);
    scene->shots = memory_array(text->count, sizeof *scene->shots, err);
    scene->lights = memory_array(text->count, sizeof(void *), err);
    scene->lamps = memory_array(text->count, sizeof(void *), err);
    scene->probe_boxes = memory_array(text->count, sizeof(void *), err);
    size_t suns = 0;
    for (size_t i = 0; i < text->count && !err->failed; i++)
        sort_line(scene, &text->statements[i], &suns, err);
    for (size_t i = 0; i < text->count && !err->failed; i++)
        if (line_kind(&text->statements[i]) == LINE_INSTANCE)
            add_instance(scene, &text->statements[i], false, err);
    if (!err->failed)
        order_shots(scene);
    return !err->failed;
}

/* A model of one frame is kept to the end, whether or not an instance shows it. */
static bool note_uses(Scene *scene, Error *err)
{
    bool *looped = memory_zeroed(scene->store->asset_count, sizeof *looped, err);
    if (!looped)
        return false;
    for (size_t i = 0; i < scene->store->asset_count; i++)
        if (!is_sequence(&scene->store->assets[i]))
            scene->store->assets[i].frames->last_use = scene->last;

    for (size_t i = 0; i < scene->changing_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        const Asset *asset = &scene->store->assets[instance->asset];
        const bool loops = !text_has(instance->line, &scene_key_frame);
        if (!is_sequence(asset) || (loops && looped[instance->asset]))
            continue;
        looped[instance->asset] |= loops;
        for (int32_t frame = scene->first; frame <= scene->last; frame++) {
            AssetFrame *shown =
                &asset->frames[scene_model_frame(scene, instance, frame) - asset->head.first];
            shown->last_use = GREATER(shown->last_use, frame);
        }
    }
    free(looped);
    return true;
}

static bool settle_frames(Scene *scene, Error *err)
{
    const Scene *outermost = scene->worlds->scenes[0];
    const Text *text = &outermost->text;
    scene->first = text->first;
    scene->last = outermost->turntable ? scene->first + outermost->turntable - 1 : text->last;
    return scene->last <= FRAME_LIMIT
           || fail(err, "the turntable ends past the limit of frame %d; start the frames earlier",
                   FRAME_LIMIT);
}

/* The table grows as each scene names others. */
static bool settle(Worlds *worlds, Error *err)
{
    worlds->store.given_count = worlds->store.asset_count;
    for (uint32_t i = 0; i < worlds->count; i++) {
        Scene *scene = worlds->scenes[i];
        if (!text_finish(&scene->text, err) || !settle_frames(scene, err)
            || !open_assets(scene, err) || !sort_lines(scene, err)
            || !charts_of_lines((BakedChart[CHART_LIMIT]){0}, &(uint32_t){0}, scene, err)
            || !manner_find_brushes(scene, err) || !skins_find(scene, err)
            || !note_uses(scene, err))
            return false;
    }
    return true;
}

bool scene_from_text(Scene *scene, Input *input, Error *err)
{
    return worlds_begin(scene, input, err) && text_read(&scene->text, input, err)
           && (scene->text.bytes_read > 0
               || fail(err, "%s: it is empty; check that what wrote it succeeded", input->name))
           && settle(scene->worlds, err);
}

static bool read_bare(Scene *scene, StreamReader *reader, Error *err)
{
    char lines[256];
    snprintf(lines, sizeof lines,
             "model bare file=" PACK_NAME "0\ninstance bare\nframes %d-%d fps=%.9g",
             reader->head.first, reader->head.last, clampf(reader->head.fps, 0.001f, 100000));
    return store_add_stream(scene->store, reader, err)
           && text_imply(&scene->text, reader->input->name, lines, err);
}

/* A scan that was found to be Z-up keeps its coordinates, and is turned only to be shown: so not if
 * a line places anything. */
static bool stand_upright(Scene *scene, const StreamReader *reader, Error *err)
{
    for (const Statement *s = scene->text.statements;
         s < scene->text.statements + scene->text.count; s++)
        if (text_has(s, &key_at) || text_has(s, &key_rotate) || text_has(s, &scene_key_look))
            return true;
    return text_add(&scene->text, reader->input->name, 1, "set instance rotate=-90,0,0", err);
}

bool scene_from_stream(Scene *scene, StreamReader *reader, const SceneChanges *changes, Error *err)
{
    const bool bare = reader->head.kind != STREAM_SCENE;
    bool ok = worlds_begin(scene, NULL, err)
              && (bare ? read_bare(scene, reader, err) : pack_read(scene, reader, err));
    for (size_t i = 0; ok && i < changes->line_count; i++)
        ok = text_add(&scene->text, "-e", (uint32_t)i + 1, changes->lines[i], err);
    if (bare && reader->head.site == SITE_Z_UP)
        ok = ok && stand_upright(scene, reader, err);
    scene->turntable = changes->turntable;
    if (!ok || !settle(scene->worlds, err))
        return false;
    scene->follows_input = bare && scene->first == reader->head.first
                           && scene->last == reader->head.last && scene->changing_count == 1
                           && scene->instances->asset == 0
                           && !text_has(scene->instances->line, &scene_key_frame);
    return true;
}

int32_t scene_model_frame(const Scene *scene, const SceneInstance *instance, int32_t frame)
{
    const StreamHead *head = &scene->store->assets[instance->asset].head;
    if (text_has(instance->line, &scene_key_frame))
        frame = (int32_t)lround(text_number(instance->line, &scene_key_frame, frame));
    const int32_t length = head->last - head->first + 1;
    return head->first + ((frame - head->first) % length + length) % length;
}

double scene_fps(const Scene *scene)
{
    return scene->worlds->scenes[0]->text.fps;
}

const Shot *scene_shot(const Scene *scene, int32_t frame)
{
    const Shot *shot = scene->shots + scene->shot_count - 1;
    while (shot > scene->shots && shot->start > frame)
        shot--;
    return shot;
}

static void free_own(Scene *scene)
{
    text_free(&scene->text);
    free(scene->assets);
    free(scene->instances);
    free(scene->shots);
    free(scene->lights);
    free(scene->lamps);
    free(scene->probe_boxes);
    baked_free(&scene->baked);
    free(scene->air);
    free(scene->openings);
    free(scene->ripples);
}

void scene_free(Scene *scene)
{
    Worlds *worlds = scene->worlds;
    if (!worlds)
        return;
    store_free(&worlds->store);
    for (uint32_t i = 1; i < worlds->count; i++) {
        free_own(worlds->scenes[i]);
        free(worlds->scenes[i]);
    }
    free_own(scene);
    free(worlds);
    *scene = (Scene){0};
}
