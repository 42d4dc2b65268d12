/* Membranes and ambers show their own world from the same eye, without themselves. All those of one
 * rank are one opening. */
#include "effects/skin.h"

#include "base/memory.h"
#include "base/random.h"
#include "effects/effect.h"
#include "view/hide.h"

extern const Shader shader_skin, shader_skin_compose;

/* Strokes and coarse splats reach past a model's box, by up to this share of its longest side. */
static const double OVERHANG = 0.06;
/* Behind this much blur, a view needs only half the pixels each way. */
static const double HIDING_BLUR = 0.5;
static const float MARGIN = 0.06f;
/* History is trusted by half where the look changes by this share from one picture to the next; and
 * one beat changes it by this much. */
static const double HALF_TRUST = 0.08, BEAT_CHANGE = 2;

static double change_of(double now, double before)
{
    return fabs(now - before) / fmax(fmax(now, before), 1);
}

static Hide hide_of(const Scene *scene, const Skin *skin, const Skin *before)
{
    const SceneInstance *instance = &scene->instances[skin->instance];
    const Box box = skin_box(scene, instance);
    const double change =
        (change_of(skin->blur, before->blur) + change_of(skin->murk, before->murk)
         + change_of(skin->refraction, before->refraction) + change_of(skin->veins, before->veins)
         + change_of(skin->glow, before->glow)
         + BEAT_CHANGE * fabs(remainder(skin->beats - before->beats, 1)) * fmin(skin->glow, 1))
        / HALF_TRUST;
    return (Hide){
        .centre = scale3(add3(box.min, box.max), 0.5f),
        .blur = (float)skin->blur,
        .half_size = scale3(box_size(box), 0.5f),
        .refraction = (float)skin->refraction,
        .murk = (float)skin->murk,
        .veins = (float)skin->veins,
        .glow = (float)skin->glow,
        .beat = (float)(skin->beats - floor(skin->beats)),
        .turn = (float)(2 * M_PI * fmod(skin->turns, 1)),
        .trust = (float)(1 / (1 + change * change)),
        .seed = random_fraction(random_hash(~(uint32_t)(instance->line - scene->text.statements))),
        .amber = skin->substance == SUBSTANCE_AMBER,
    };
}

static bool send_numbers(World *world, const Stage *stage, Error *err)
{
    const size_t start = stage->skin_count * sizeof(Hide), count = world->scene->instance_count;
    uint32_t *numbers = memory_zeroed(count, sizeof *numbers, err);
    const bool ok = numbers
                    && gpu_reserve(&world->hides, world->gpu, start + count * sizeof *numbers,
                                   GPU_LOCAL, "skins", err);
    for (uint32_t i = 0; ok && i < stage->skin_count; i++)
        numbers[stage->skins[i].instance] = i;
    if (ok)
        gpu_write(world->gpu, &world->hides, start, numbers, count * sizeof *numbers);
    free(numbers);
    return ok;
}

bool hides_send(World *world, const Stage *now, const Stage *before, Error *err)
{
    if (now->skin_count == 0)
        return true;
    Hide *hides = memory_array(now->skin_count, sizeof *hides, err);
    const bool ok = hides && (world->hides.size || send_numbers(world, now, err));
    for (size_t i = 0; ok && i < now->skin_count; i++)
        hides[i] = hide_of(world->scene, &now->skins[i], &before->skins[i]);
    if (ok)
        gpu_write(world->gpu, &world->hides, 0, hides, now->skin_count * sizeof *hides);
    free(hides);
    return ok;
}

static bool is_shown(const Encounter *e, const Skin *skin)
{
    return skin->rank == e->opening->skin_rank && e->world->instances[skin->instance].voxel > 0
           && !(e->omitted & skin_flag(skin->rank));
}

/* The eye of a view that is clipped is not truly there. */
static bool holds_eye(const Encounter *e, const Skin *skin)
{
    const Affine own = affine_inverse(&skin->place);
    const Point at = affine_apply(&own, e->camera->at);
    return fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z))) < 1 && is_shown(e, skin)
           && point_length(e->clip->normal) == 0
           && hide_surrounds(e->world, &e->world->instances[skin->instance],
                             world_point(e->world, e->camera->at));
}

static const Skin *skin_around(const Encounter *e)
{
    const Stage *stage = e->stage;
    for (const Skin *skin = stage->skins; skin < stage->skins + stage->skin_count; skin++)
        if (holds_eye(e, skin))
            return skin;
    return NULL;
}

static size_t pieces(const Encounter *e)
{
    return e->stage->skin_count;
}

static bool is_drawn(const Encounter *e)
{
    return !skin_around(e);
}

static bool outline(Affine *cube, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[NOW];
    const Skin *skin = &e->stage->skins[e->piece];
    const vec3 size =
        box_size(skin_box(e->world->scene, &e->world->scene->instances[skin->instance]));
    const double more = 2
                        * (OVERHANG * maxf(size.x, maxf(size.y, size.z))
                           + FUZZ_MARGIN * e->world->instances[skin->instance].fuzz);
    *cube = (Affine){point_scale(skin->place.x, 1 + more / size.x),
                     point_scale(skin->place.y, 1 + more / size.y),
                     point_scale(skin->place.z, 1 + more / size.z), skin->place.at};
    return is_shown(e, skin);
}

static Framing framing(const Encounter *e, uint32_t side)
{
    (void)side;
    const Stage *stage = e->stage;
    double blur = HIDING_BLUR;
    for (const Skin *skin = stage->skins; skin < stage->skins + stage->skin_count; skin++)
        blur = is_shown(e, skin) ? fmin(blur, skin->blur) : blur;
    return (Framing){e->opening->world, (float)(1 - blur / HIDING_BLUR / 2), MARGIN, .starts = true,
                     .omitted = INSTANCE_SKINS & (2 * skin_flag(e->opening->skin_rank) - 1)};
}

static Prospect prospect(const Encounter *e, uint32_t side)
{
    (void)side;
    return (Prospect){*e->camera, *e->clip, .unit = 1};
}

static size_t describe(void *out, const Encounter encounters[WHENS])
{
    const Encounter *e = &encounters[NOW];
    const uint64_t hides = e->world->hides.address;
    Skins skins = {hides, hides + e->stage->skin_count * sizeof(Hide),
                   skin_flag(e->opening->skin_rank), .around = NO_SKIN};
    const Skin *around = skin_around(e);
    if (around) {
        skins.around = around->instance;
        skins.colour = hide_colour(e->world, &e->world->instances[around->instance],
                                   around->substance == SUBSTANCE_AMBER);
    }
    *(Skins *)out = skins;
    return sizeof skins;
}

static uint32_t features(const Encounter *e)
{
    const Stage *stage = e->stage;
    uint32_t kinds = 0;
    for (const Skin *skin = stage->skins; skin < stage->skins + stage->skin_count; skin++)
        kinds |= skin->substance == SUBSTANCE_AMBER ? SKIN_AMBERS : SKIN_MEMBRANES;
    return e->inner_lights->features | LIGHT_MEDIUM | kinds;
}

const Effect effect_skins = {
    .shader = &shader_skin,
    .composer = &shader_skin_compose,
    .sides = 1,
    .outline = outline,
    .framing = framing,
    .prospect = prospect,
    .describe = describe,
    .features = features,
    .pieces = pieces,
    .is_drawn = is_drawn,
};
