#include "scene/water.h"

#include "base/memory.h"
#include "scene/stage.h"

enum { SPEED_STEPS = 256 }; /* over which a keyed speed is summed */

/* In seconds, at a speed of 1. */
static const double WAVE_PERIOD = 3, RIPPLE_PERIOD = 0.7;
static const double LAP_BEATS = 256;

/* Unless they are given: the longest waves, as a share of the sheet's shorter side or of the
 * subject's distance, whichever is less; and the rest, in those wavelengths. */
static const double WAVES_OF_SIDE = 0.3, WAVES_OF_SUBJECT = 0.2, DROP = 0.3, CLARITY = 0.6,
                    CLEAR_FOR = 1.2;
static const Point COLOUR = {0.03, 0.13, 0.15};

/* The subject is taken to be no further off than this many times the scene's radius. */
static const double FARTHEST_SUBJECT = 8;

/* Of a ripple, unless they are given: its reach, as a share of the subject's distance, and the
 * rings in it. */
static const double REACH_OF_SUBJECT = 0.2, RINGS = 7;

/* Water lies higher by this share of the subject's distance, so that it covers a ground at its own
 * level. */
static const double LIFT = 5e-5;

/* Murk goes down until it has this optical depth. */
static const double MURK_HIDES = 4;

static const Key key_world = {.name = "world", .type = KEY_TEXT};
static const Key key_waves = {"waves", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};
static const Key key_wavelength = {"wavelength", KEY_NUMBER, RANGE_BETWEEN, 1e-9, .max = 1e12};
static const Key key_speed = {"speed", KEY_NUMBER, RANGE_BETWEEN, -100, 100, .fallback = 1};
static const Key key_shore = {"shore", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};
static const Key key_rain = {"rain", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_drop = {"drop", KEY_NUMBER, RANGE_BETWEEN, 1e-9, .max = 1e12};
static const Key key_mirror = {"mirror", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
static const Key key_blur = {"blur", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};
static const Key key_clarity = {"clarity", KEY_NUMBER, RANGE_BETWEEN, 1e-9, .max = 1e12};
static const Key key_murk = {"murk", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
static const Key key_depth = {"depth", KEY_NUMBER, .range = RANGE_POSITIVE};
static const Key key_glow = {"glow", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1e4};

static const Key key_reach = {"reach", KEY_NUMBER, RANGE_BETWEEN, 1e-9, .max = 1e12};
static const Key key_strength = {"strength", KEY_NUMBER, RANGE_BETWEEN, 0, 4, .fallback = 1};

const Key *const water_keys[] = {&opening_key_size, &key_world,  &opening_key_exit,
                                 &opening_key_turn, &key_waves,  &key_wavelength,
                                 &key_speed,        &key_shore,  &key_rain,
                                 &key_drop,         &key_mirror, &key_blur,
                                 &key_clarity,      &key_murk,   &key_depth,
                                 &scene_key_color,  &key_glow,   NULL};
const Key *const ripple_keys[] = {&scene_key_radius, &key_reach, &key_wavelength,
                                  &key_strength,     &key_speed, NULL};

const char *water_world_name(const Statement *line)
{
    return text_string(line, &key_world);
}

/* The other world is laid out as the water's group is turned, with its exit at the water. */
static Affine way_through(const Statement *line, Point at, const Affine *groups, double time)
{
    if (!text_has(line, &key_world))
        return AFFINE_IDENTITY;
    const double heading = atan2(-groups->x.z, groups->x.x) * (180 / M_PI);
    const Affine frame = affine_place(at, (Point){0, heading, 0}, (Point){1, 1, 1});
    const Affine exit = opening_exit(line, time), from_sheet = affine_inverse(&frame);
    return affine_compose(&exit, &from_sheet);
}

void water_set(Opening *opening, const Statement *line, const Affine *groups, double time)
{
    double size[2];
    text_list(size, line, &opening_key_size, time);
    Affine *place = &opening->place;
    *place = (Affine){point_scale((Point){place->x.x, 0, place->x.z}, size[0] / 2),
                      {0, 1, 0},
                      point_scale((Point){place->z.x, 0, place->z.z}, size[1] / 2),
                      place->at};
    opening->kind = OPENING_WATER;
    opening->water = (Water){
        .through = way_through(line, place->at, groups, time),
        .colour = line_vector_or(line, &scene_key_color, time, COLOUR),
        .waves = text_number(line, &key_waves, time),
        .shore = text_number(line, &key_shore, time),
        .rain = text_number(line, &key_rain, time),
        .mirror = text_number(line, &key_mirror, time),
        .blur = text_number(line, &key_blur, time),
        .glow = text_number(line, &key_glow, time),
    };
}

bool water_is_sea(const Opening *opening, const Survey *survey)
{
    return opening->kind == OPENING_WATER
           && fmin(point_length(opening->place.x), point_length(opening->place.z)) > survey->extent;
}

bool ripple_add_line(Scene *scene, const Statement *line, Error *err)
{
    if (scene->ripple_count == SCENE_RIPPLE_LIMIT)
        return text_fail(line, err, "the scene passes the limit of %d ripples", SCENE_RIPPLE_LIMIT);
    if (!memory_reserve(&scene->ripples, &scene->ripple_capacity, scene->ripple_count + 1,
                        sizeof(void *), err))
        return false;
    scene->ripples[scene->ripple_count++] = line;
    return true;
}

static Clock clock_of(const Statement *line, double period, const Scene *scene,
                      const Moment *moment)
{
    const double pace = 1 / (period * scene_fps(scene));
    const double speed = text_number(line, &key_speed, scene->turntable ? 1 : moment->time);
    const double beats =
        scene->turntable ? fmax(round(fabs(speed) * pace * scene->turntable), 1) : LAP_BEATS;
    const double laps =
        !scene->turntable ? line_sum(line, &key_speed, 1, moment->time, SPEED_STEPS) * pace / beats
        : speed == 0      ? 0
                          : copysign(1, speed) * moment->turn / 360;
    return (Clock){beats, laps - floor(laps), fabs(speed) * pace};
}

/* Of its shorter side, as the film starts: waves keep their length on a sheet that grows. */
static double first_width(const Statement *line, const Scene *scene)
{
    double size[2];
    text_list(size, line, &opening_key_size, scene->first);
    const Affine place = line_placement(line, scene->first);
    return fmin(size[0] * point_length(place.x), size[1] * point_length(place.z));
}

static void set_waves(Water *water, const Statement *line, const Scene *scene, double subject,
                      const Moment *moment)
{
    const double usual = fmin(WAVES_OF_SIDE * first_width(line, scene), WAVES_OF_SUBJECT * subject);
    water->wavelength = line_number_or(line, &key_wavelength, moment->time, fmax(usual, 1e-9));
    water->drop = line_number_or(line, &key_drop, moment->time, DROP * water->wavelength);
    water->clarity = line_number_or(line, &key_clarity, moment->time, CLARITY * water->wavelength);
    if (water->waves > 0 || water->rain > 0)
        water->clock = clock_of(line, WAVE_PERIOD, scene, moment);
}

/* By default one sees at least `sight` far in it. */
static bool add_murk(Air *air, const Opening *sheet, const Statement *line, double sight,
                     double time, Error *err)
{
    if (!text_has(line, &key_murk) && !text_has(line, &scene_key_color))
        return true;
    if (air->fog_count == SCENE_FOG_LIMIT)
        return text_fail(line, err, "its murk passes the scene's limit of %d fogs",
                         SCENE_FOG_LIMIT);
    if (!RESERVE(air->fogs, air->fog_capacity, air->fog_count + 1, err))
        return false;
    const Affine *place = &sheet->place;
    const double density =
        line_number_or(line, &key_murk, time, 1 / fmax(CLEAR_FOR * sheet->water.wavelength, sight));
    const double width = point_length(place->x), length = point_length(place->z);
    const double half =
        line_number_or(line, &key_depth, time, fmin(MURK_HIDES / density, fmin(width, length))) / 2;
    air->fogs[air->fog_count++] = (Fog){
        .place = {place->x, {0, half, 0}, place->z, point_sub(place->at, (Point){0, half, 0})},
        .half = {width, half, length},
        .colour = sheet->water.colour,
        .shape = SHAPE_BOX,
        .density = density,
        .wisp = 1,
    };
    return true;
}

static Ripple ripple_of(const Statement *line, const Scene *scene, double subject,
                        const Affine *table, const Moment *moment)
{
    const double time = moment->time;
    const Affine place = line_placement(line, time);
    const double unit = affine_mean_scale(&place);
    const double reach = text_has(line, &key_reach) ? unit * text_number(line, &key_reach, time)
                                                    : REACH_OF_SUBJECT * subject;
    return (Ripple){
        .at = affine_apply(table, place.at),
        .clock = clock_of(line, RIPPLE_PERIOD, scene, moment),
        .radius = unit * text_number(line, &scene_key_radius, time),
        .reach = reach,
        .wavelength = text_has(line, &key_wavelength)
                          ? unit * text_number(line, &key_wavelength, time)
                          : reach / RINGS,
        .strength = text_number(line, &key_strength, time),
    };
}

/* About how far off the camera sees a place. One that looks only a little way ahead shows more. */
static double subject_of(const Camera *camera, const Survey *survey, const Statement *line,
                         const Scene *scene)
{
    const double height = camera->at.y - line_placement(line, scene->first).at.y;
    const double seen = fmax(camera->focus, fabs(height) / fmax(fabs(camera->forward.y), 0.25));
    return fmin(seen, FARTHEST_SUBJECT * survey->radius);
}

bool water_stir(Stage *stage, const Scene *scene, const Survey *survey, const Camera *first,
                const Affine *table, const Moment *moment, Error *err)
{
    for (size_t i = 0; i < scene->opening_count; i++) {
        Opening *sheet = &stage->openings[i];
        const Statement *line = scene->openings[i].line;
        if (sheet->kind != OPENING_WATER)
            continue;
        sheet->place.at.y += LIFT * first->focus;
        const double subject = subject_of(first, survey, line, scene);
        const bool submerged = first->at.y < line_placement(line, scene->first).at.y;
        set_waves(&sheet->water, line, scene, subject, moment);
        if (!add_murk(&stage->air, sheet, line, submerged ? subject : 0, moment->time, err))
            return false;
    }
    if (!RESERVE(stage->ripples, stage->ripple_capacity, scene->ripple_count + 1, err))
        return false;
    stage->ripple_count = scene->ripple_count;
    for (size_t i = 0; i < scene->ripple_count; i++) {
        const Statement *line = scene->ripples[i];
        const Affine place = line_placement(line, moment->time);
        if (!line_scale_is_possible(line, &place, moment->frame, err))
            return false;
        stage->ripples[i] =
            ripple_of(line, scene, subject_of(first, survey, line, scene), table, moment);
    }
    return true;
}

bool water_moves(const Stage *a, const Stage *b)
{
    for (size_t i = 0; i < a->opening_count; i++)
        if (a->openings[i].kind == OPENING_WATER
            && !SAME_BYTES(a->openings + i, b->openings + i, 1))
            return true;
    return !SAME_BYTES(a->ripples, b->ripples, a->ripple_count);
}
