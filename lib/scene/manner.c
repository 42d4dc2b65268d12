#include "scene/manner.h"

#include "base/words.h"
#include "brush/brush.h"
#include "splat/box.h"

/* How far apart the colours of two strokes usually are. */
static const double CONTRAST = 0.25;
/* About this many of the largest strokes cover a model, at its loosest. */
static const double FEWEST_STROKES = 600;

static bool suggest_brush(const Text *text, const Statement *line, const char *name, Error *err)
{
    Guess guess = {.word = name};
    words_offer(&guess, BRUSH_NAMES);
    for (const Statement *other = text->statements; other < text->statements + text->count; other++)
        if (line_kind(other) == LINE_BRUSH)
            words_offer(&guess, other->name);
    return text_fail(line, err, "there is no brush '%.60s'; did you mean %.*s?", name, guess.size,
                     guess.best);
}

static bool find_brush(SceneInstance *instance, const Scene *scene, const char *name, Error *err)
{
    const Statement *own = text_defined(&scene->text, "brush", name);
    if (!own) {
        const int place = words_find(BRUSH_NAMES, name);
        instance->brush = (uint32_t)place;
        return place >= 0 || suggest_brush(&scene->text, instance->line, name, err);
    }
    const StreamHead *head = &scene->store->assets[scene_asset(scene, own)].head;
    instance->brush = BRUSH_BUILT_IN + scene_asset(scene, own);
    return head->first == head->last
           || text_fail(own, err, "%s has several frames; a brush is a model of one, or a PNG",
                        text_path(own));
}

bool manner_find_brushes(Scene *scene, Error *err)
{
    for (size_t i = 0; i < scene->instance_count; i++) {
        SceneInstance *instance = &scene->instances[i];
        const char *name = text_string(instance->line, &scene_key_brush);
        scene->painted |= text_has(instance->line, &scene_key_looseness);
        if (name && !find_brush(instance, scene, name, err))
            return false;
    }
    return true;
}

const Statement *manner_brush_line(const Scene *scene, const SceneInstance *instance)
{
    return instance->brush < BRUSH_BUILT_IN
               ? instance->line
               : text_defined(&scene->text, "brush", text_string(instance->line, &scene_key_brush));
}

Manner manner_of(const SceneInstance *instance, double time)
{
    const Statement *line = instance->line;
    return (Manner){
        .looseness = text_number(line, &scene_key_looseness, time),
        .ruffle = text_number(line, &scene_key_ruffle, time),
        .impasto = text_number(line, &scene_key_impasto, time),
        .underlaid = text_has(line, &scene_key_underlay),
        .underlay = text_vector(line, &scene_key_underlay, time),
    };
}

double manner_overhang(const Scene *scene, const SceneInstance *instance, double time)
{
    const Asset *assets = scene->store->assets;
    if (instance->brush < BRUSH_BUILT_IN || !assets[instance->brush - BRUSH_BUILT_IN].reader)
        return 0;
    const StreamHead *brush = &assets[instance->brush - BRUSH_BUILT_IN].head,
                     *model = &assets[instance->asset].head;
    const Point size = point_from(sub3(model->max, model->min));
    const double area = size.x * size.y + size.y * size.z + size.z * size.x;
    const Manner manner = manner_of(instance, time);
    return manner.looseness * sqrt(area / FEWEST_STROKES) * (1 - pow(1 - manner.impasto, 3) / 2)
           * brush_model_overhang(
               box_size(box_grown((Box){brush->min, brush->max}, (float)brush->voxel / 2)));
}

double manner_change(const SceneInstance *instance, double now, double before)
{
    if (!text_has(instance->line, &scene_key_looseness))
        return 0;
    const Manner a = manner_of(instance, now), b = manner_of(instance, before);
    const double loosest = fmax(a.looseness, b.looseness);
    return loosest == 0 ? 0
                        : CONTRAST
                              * (fabs(a.looseness - b.looseness) / loosest
                                 + fabs(a.ruffle - b.ruffle) + fabs(a.impasto - b.impasto)
                                 + point_length(point_sub(a.underlay, b.underlay)));
}
