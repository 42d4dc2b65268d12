#include "scene/skin.h"

#include "base/memory.h"
#include "base/random.h"
#include "scene/stage.h"

enum { PULSE_STEPS = 32 }; /* over which a keyed pulse is summed */

/* A skin lies in another only if it is no more than this share of its size. */
static const double SMALLER = 0.9;
/* Amber lights what is near as would a ball of this radiance and share of its size. */
static const double SPILL = 0.9, SPILLING = 0.8;
/* Each skin that it lies in lets out this share of that light. */
static const double LET_OUT = 0.25;
/* Its rays turn once in so many beats. */
static const double BEATS_IN_TURN = 24;

static const Key key_blur = {"blur", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};
static const Key key_refraction = {"refraction", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};
static const Key key_murk = {"murk", KEY_NUMBER, RANGE_BETWEEN, 0, 10, .fallback = 1};
static const Key key_veins = {"veins", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 1};
static const Key key_glow = {"glow", KEY_NUMBER, RANGE_BETWEEN, 0, 1000, .fallback = 1};
static const Key key_pulse = {"pulse", KEY_NUMBER, RANGE_BETWEEN, 0, 10, .fallback = 0.4};
static const Key key_spill = {"spill", KEY_NUMBER, RANGE_BETWEEN, 0, 100, .fallback = 1};

const Key *const skin_keys[] = {&key_blur, &key_refraction, &key_murk,  &key_veins,
                                &key_glow, &key_pulse,      &key_spill, NULL};

static bool ever_spills(const Scene *scene, const Statement *line)
{
    const int32_t last = text_is_keyed(line) ? scene->last : scene->first;
    for (int32_t frame = scene->first; frame <= last; frame++)
        if (text_number(line, &key_spill, frame) > 0)
            return true;
    return false;
}

static bool check_keys(const Statement *line, Error *err)
{
    const Substance substance = substance_of(line);
    for (const Key *const *key = skin_keys; *key; key++)
        if (text_has(line, *key) && substance != SUBSTANCE_AMBER
            && (substance != SUBSTANCE_MEMBRANE || *key == &key_spill))
            return text_fail(line, err, "%s needs material=%s; add that, or leave it out",
                             (*key)->name, *key == &key_spill ? "amber" : "membrane or amber");
    return true;
}

Box skin_box(const Scene *scene, const SceneInstance *instance)
{
    const StreamHead *head = &scene->store->assets[instance->asset].head;
    return box_grown((Box){head->min, head->max}, (float)head->voxel);
}

/* Its `place` is that of a Skin. */
static bool pose_of(Pose *pose, const Scene *scene, const Survey *survey,
                    const SceneInstance *instance, const Moment *moment, Error *err)
{
    const Box box = skin_box(scene, instance);
    const Point half = point_scale(point_from(box_size(box)), 0.5);
    const Affine cube = affine_place(point_add(point_from(box.min), half), (Point){0, 0, 0}, half);
    if (!stage_pose(pose, scene, survey, instance, moment, err))
        return false;
    pose->place = affine_compose(&pose->place, &cube);
    return true;
}

typedef struct Candidate {
    Skin *skin;
    double radius;
    double along; /* its centre, in the order of a sweep */
} Candidate;

/* It is askew, so that rows of skins do not lie across it. */
static const Point SWEEP = {0.80, 0.36, 0.48};

static int compare_along(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return (a->along > b->along) - (a->along < b->along);
}

/* Puts below one candidate all the smaller ones whose centres are in its cube. */
static void rank_within(const Candidate *outer, const Candidate *all, size_t count)
{
    const Affine *place = &outer->skin->place, own = affine_inverse(place);
    const double reach = fabs(point_dot(place->x, SWEEP)) + fabs(point_dot(place->y, SWEEP))
                         + fabs(point_dot(place->z, SWEEP));
    const Candidate *inner = outer;
    while (inner > all && inner[-1].along >= outer->along - reach)
        inner--;
    const uint16_t rank = (uint16_t)LESSER(outer->skin->rank + 1, SKIN_RANKS);
    for (; inner < all + count && inner->along <= outer->along + reach; inner++) {
        if (inner->radius > SMALLER * outer->radius || inner->skin->rank >= rank)
            continue;
        const Point at = affine_apply(&own, inner->skin->place.at);
        if (fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z))) < 1)
            inner->skin->rank = rank;
    }
}

static bool rank_skins(Skin *skins, size_t count, Error *err)
{
    Candidate *all = memory_array(count, sizeof *all, err);
    if (!all)
        return false;
    for (size_t i = 0; i < count; i++)
        all[i] = (Candidate){&skins[i], affine_mean_scale(&skins[i].place),
                             point_dot(skins[i].place.at, SWEEP)};
    qsort(all, count, sizeof *all, compare_along);
    for (int rank = 1; rank < SKIN_RANKS; rank++)
        for (size_t i = 0; i < count; i++)
            if (all[i].skin->rank == rank)
                rank_within(&all[i], all, count);
    free(all);
    return true;
}

bool skins_find(Scene *scene, Error *err)
{
    size_t lamps = scene->lamp_count;
    for (SceneInstance *own = scene->instances; own < scene->instances + scene->instance_count;
         own++) {
        const Substance substance = substance_of(own->line);
        own->is_skin = substance == SUBSTANCE_MEMBRANE || substance == SUBSTANCE_AMBER;
        own->spills = substance == SUBSTANCE_AMBER && ever_spills(scene, own->line);
        if (!check_keys(own->line, err))
            return false;
        if ((scene->skin_count += own->is_skin) > SCENE_SKIN_LIMIT)
            return text_fail(own->line, err,
                             "the scene passes the limit of %d membranes and ambers",
                             SCENE_SKIN_LIMIT);
        if ((lamps += own->spills) > SCENE_LAMP_LIMIT)
            return text_fail(own->line, err,
                             "the scene passes the limit of %d lamps, spots and ambers that spill "
                             "light; give some spill=0",
                             SCENE_LAMP_LIMIT);
    }
    return true;
}

static double beats_by(const Scene *scene, const Statement *line, double time)
{
    return line_sum(line, &key_pulse, scene->first, time, PULSE_STEPS) / scene_fps(scene);
}

/* A turntable's loop has a whole number of them. */
static double beats_of(const Scene *scene, const Statement *line, const Moment *moment)
{
    return scene->turntable ? round(beats_by(scene, line, scene->last + 1)) * moment->turn / 360
                            : beats_by(scene, line, moment->time);
}

/* At full strength; its rank is not yet known. */
static Lamp lamp_of(const Scene *scene, const Skin *skin, const Pose *pose, double time)
{
    const Statement *line = scene->instances[skin->instance].line;
    const double radius = SPILLING * affine_mean_scale(&skin->place);
    const double light = SPILL * radius * radius * skin->glow * text_number(line, &key_spill, time)
                         * pose->opacity * (1 - pose->transition.cloak)
                         * (1 - pose->transition.dissolve);
    return (Lamp){skin->place.at,
                  {1, 0, 0},
                  {0, 1, 0},
                  {0, 0, -1},
                  {light, light, light},
                  .radius = radius,
                  .cookie = SCENE_NO_ASSET,
                  .amber = (double)(scene->instance_count - skin->instance)};
}

static bool add_skin(Stage *stage, const Scene *scene, const Survey *survey, uint32_t number,
                     const Moment *moment, Error *err)
{
    const SceneInstance *instance = &scene->instances[number];
    const Statement *line = instance->line;
    const double time = moment->time;
    const double beats = beats_of(scene, line, moment);
    const double start = random_fraction(random_hash((uint32_t)(line - scene->text.statements)));
    Pose pose;
    if (!pose_of(&pose, scene, survey, instance, moment, err)
        || !RESERVE(stage->lamps, stage->lamp_capacity, stage->lamp_count + 1, err))
        return false;
    Skin *skin = &stage->skins[stage->skin_count++];
    *skin = (Skin){
        .place = pose.place,
        .blur = text_number(line, &key_blur, time),
        .refraction = text_number(line, &key_refraction, time),
        .murk = text_number(line, &key_murk, time),
        .veins = text_number(line, &key_veins, time),
        .glow = text_number(line, &key_glow, time),
        .beats = start + beats,
        .turns = scene->turntable ? 0 : beats / BEATS_IN_TURN,
        .instance = number,
        .rank = 1,
        .substance = (uint16_t)substance_of(line),
    };
    if (instance->spills)
        stage->lamps[stage->lamp_count++] = lamp_of(scene, skin, &pose, time);
    return true;
}

static void dim_lamps(Lamp *lamp, const Stage *stage, const Scene *scene)
{
    for (const Skin *skin = stage->skins; skin < stage->skins + stage->skin_count; skin++)
        if (scene->instances[skin->instance].spills) {
            lamp->colour = point_scale(lamp->colour, pow(LET_OUT, skin->rank - 1));
            lamp++;
        }
}

bool skins_set(Stage *stage, const Scene *scene, const Survey *survey, const Moment *moment,
               Error *err)
{
    stage->skin_count = 0;
    if (scene->skin_count == 0)
        return true;
    if (!RESERVE(stage->skins, stage->skin_capacity, scene->skin_count, err)
        || !RESERVE(stage->openings, stage->opening_capacity, stage->opening_count + SKIN_RANKS + 1,
                    err))
        return false;
    const size_t first_lamp = stage->lamp_count;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].is_skin && !add_skin(stage, scene, survey, i, moment, err))
            return false;
    if (!rank_skins(stage->skins, stage->skin_count, err))
        return false;
    dim_lamps(stage->lamps + first_lamp, stage, scene);
    for (uint32_t rank = 1; rank <= SKIN_RANKS; rank++) {
        Opening *opening = memset(&stage->openings[stage->opening_count++], 0, sizeof *opening);
        opening->kind = OPENING_SKINS;
        opening->world = scene->number;
        opening->skin_rank = rank;
    }
    return true;
}
