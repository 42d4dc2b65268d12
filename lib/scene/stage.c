#include "scene/stage.h"

#include "base/memory.h"
#include "scene/studio.h"

Moment stage_moment(const Scene *scene, const Shot *shot, int32_t number, double offset)
{
    const int32_t frame = GREATER(number, shot->start);
    const int step = scene->turntable ? (number - scene->first) % scene->turntable : 0;
    const double turn = scene->turntable ? 360 * (step + offset) / scene->turntable : 0;
    return (Moment){shot, frame, frame + offset, turn};
}

Moment stage_moment_in(const Scene *world, const Moment *moment)
{
    return (Moment){scene_shot(world, moment->frame), moment->frame, moment->time,
                    world->turntable ? moment->turn : 0};
}

static bool aim(Camera *camera, const Statement *line, const Moment *moment, Point forward,
                Point up, Error *err)
{
    if (!(point_length(forward) > 0))
        return text_fail(line, err,
                         "at frame %d the camera is at the point that it looks at; move one",
                         moment->frame);
    camera->forward = point_unit(forward);
    Point right = point_cross(camera->forward, up);
    if (!(point_length(right) > 1e-9 * point_length(up))) {
        if (text_has(line, &scene_key_up))
            return text_fail(line, err,
                             "at frame %d the camera's up is zero or along its view; give another",
                             moment->frame);
        /* From straight above or below, +X is to the right. */
        const Affine groups = text_group_placement(line, moment->time);
        right = point_cross(camera->forward, point_cross(groups.x, camera->forward));
    }
    camera->right = point_unit(right);
    camera->up = point_cross(camera->right, camera->forward);
    return true;
}

bool stage_camera(Camera *camera, const Survey *survey, const Moment *moment, Error *err)
{
    const Statement *line = moment->shot->camera;
    const double time = moment->time;
    const Affine groups = text_group_placement(line, time);
    const Point look = line_vector_or(line, &scene_key_look, time,
                                      text_has(line, &key_at) ? survey->centre : survey->look);
    const Point at =
        line_vector_or(line, &key_at, time, point_add(look, point_sub(survey->at, survey->look)));
    const Point forward = affine_turn(&groups, point_sub(look, at));
    const Point up =
        affine_turn(&groups, line_vector_or(line, &scene_key_up, time, (Point){0, 1, 0}));

    *camera = (Camera){
        .at = affine_apply(&groups, at),
        .slope = tan(text_number(line, &scene_key_fov, time) * (M_PI / 360)),
        .aperture = text_number(line, &scene_key_aperture, time),
        .focus = line_number_or(line, &scene_key_focus, time, point_length(forward)),
        .shutter = text_number(line, &scene_key_shutter, time),
    };
    return aim(camera, line, moment, forward, up, err);
}

Camera stage_camera_through(const Camera *camera, const Affine *map)
{
    const double scale = point_length(map->y);
    return (Camera){
        .at = affine_apply(map, camera->at),
        .right = point_scale(affine_turn(map, camera->right), 1 / scale),
        .up = point_scale(affine_turn(map, camera->up), 1 / scale),
        .forward = point_scale(affine_turn(map, camera->forward), 1 / scale),
        .slope = camera->slope,
        .aperture = camera->aperture * scale,
        .focus = camera->focus * scale,
        .shutter = camera->shutter,
    };
}

static Point radiance(const Statement *line, const Key *colour, double time)
{
    return point_scale(text_vector(line, colour, time),
                       text_number(line, &scene_key_intensity, time));
}

static bool direction_of(Point *out, const Statement *line, const Moment *moment, Point given,
                         Error *err)
{
    const Affine groups = text_group_placement(line, moment->time);
    const Point turned = affine_turn(&groups, given);
    *out = point_unit(turned);
    return point_length(turned) > 0
           || text_fail(line, err, "at frame %d the %s has no direction; give one that is not zero",
                        moment->frame, line->form->words);
}

static bool set_light(Light *light, const Statement *line, const Moment *moment, Error *err)
{
    *light = (Light){.colour = radiance(line, &scene_key_color, moment->time),
                     .size = text_number(line, &scene_key_size, moment->time)};
    return direction_of(&light->direction, line, moment,
                        line_vector_or(line, &scene_key_from, moment->time, (Point){1, 2, 1}), err);
}

static bool set_sky(Sky *sky, const Statement *line, const Moment *moment, Error *err)
{
    *sky = (Sky){.up = {0, 1, 0}};
    if (!line)
        return true;
    sky->above = radiance(line, &scene_key_color, moment->time);
    sky->below = text_has(line, &scene_key_ground) ? radiance(line, &scene_key_ground, moment->time)
                                                   : sky->above;
    sky->bounce = text_number(line, &scene_key_bounce, moment->time);
    const Affine turn = text_placement(line, moment->time);
    return direction_of(&sky->up, line, moment, turn.y, err)
           && direction_of(&sky->ahead, line, moment, point_scale(turn.z, -1), err)
           && (point_length(point_cross(sky->up, sky->ahead)) > 1e-9
               || text_fail(line, err,
                            "at frame %d the sky's group is flat; give it a scale that is not zero",
                            moment->frame));
}

static Ground ground_of(const Statement *line, const Survey *survey, double time)
{
    if (!line)
        return (Ground){0};
    const Affine groups = text_group_placement(line, time);
    return (Ground){
        text_has(line, &scene_key_color) ? GROUND_MATTE : GROUND_SHADOWS,
        affine_apply(&groups, line_vector_or(line, &key_at, time, (Point){0, survey->lowest, 0})).y,
        text_vector(line, &scene_key_color, time),
    };
}

static Affine turntable(const Survey *survey, const Moment *moment)
{
    Affine table = affine_place((Point){0, 0, 0}, (Point){0, moment->turn, 0}, (Point){1, 1, 1});
    table.at = point_sub(survey->centre, affine_turn(&table, survey->centre));
    return table;
}

bool stage_opening(Opening *opening, const Scene *scene, const Survey *survey, size_t index,
                   const Moment *moment, Error *err)
{
    const Affine table = turntable(survey, moment);
    return opening_set(opening, scene, &scene->openings[index], &table, moment->time, moment->frame,
                       err);
}

static bool has_lights(const Scene *scene)
{
    return scene->sky || scene->light_count + scene->lamp_count > 0;
}

static bool stir_waters(Stage *stage, const Scene *scene, const Survey *survey, const Affine *table,
                        const Moment *moment, Error *err)
{
    const Moment start = stage_moment(scene, scene->shots, scene->first, 0);
    Camera first;
    return stage_camera(&first, survey, &start, err)
           && water_stir(stage, scene, survey, &first, table, moment, err);
}

bool stage_set(Stage *stage, const Scene *scene, const Survey *survey, const Moment *moment,
               Error *err)
{
    const Affine table = turntable(survey, moment);
    if (!RESERVE(stage->lights, stage->light_capacity, SCENE_SUN_LIMIT, err)
        || !RESERVE(stage->lamps, stage->lamp_capacity, scene->lamp_count + 1, err)
        || !RESERVE(stage->openings, stage->opening_capacity, scene->opening_count + 1, err)
        || !stage_camera(&stage->camera, survey, moment, err)
        || !air_set(&stage->air, scene, &table, moment->time, moment->frame, err)
        || !set_sky(&stage->sky, scene->sky, moment, err))
        return false;
    stage->ground = ground_of(scene->ground, survey, moment->time);
    stage->turn = moment->turn;
    stage->light_count = scene->light_count;
    for (size_t i = 0; i < scene->light_count; i++)
        if (!set_light(&stage->lights[i], scene->lights[i], moment, err))
            return false;
    stage->lamp_count = scene->lamp_count;
    for (size_t i = 0; i < scene->lamp_count; i++)
        if (!lamp_set(&stage->lamps[i], scene, scene->lamps[i], moment->time, moment->frame, err))
            return false;
    stage->opening_count = scene->opening_count;
    for (size_t i = 0; i < scene->opening_count; i++)
        if (!stage_opening(&stage->openings[i], scene, survey, i, moment, err))
            return false;
    if (!stir_waters(stage, scene, survey, &table, moment, err)
        || !skins_set(stage, scene, survey, moment, err))
        return false;
    if (has_lights(scene))
        return true;

    /* The rig is set up for the camera as its shot opens, and stays. */
    Camera opening;
    const Moment start = stage_moment(scene, moment->shot, moment->shot->start, 0);
    if (!stage_camera(&opening, survey, &start, err))
        return false;
    studio_light(stage, &opening, survey->is_site);
    return true;
}

bool stage_pose(Pose *pose, const Scene *scene, const Survey *survey, const SceneInstance *instance,
                const Moment *moment, Error *err)
{
    const Statement *line = instance->line;
    const StreamHead *head = &scene->store->assets[instance->asset].head;
    const double *origin = head->origin;
    Affine place = text_placement(line, moment->time);
    place.at = affine_apply(&place, (Point){origin[0], origin[1], origin[2]});
    Affine around = AFFINE_IDENTITY;
    if (line->group) {
        around = text_group_placement(line, moment->time);
        place = affine_compose(&around, &place);
    }
    if (moment->turn != 0) {
        const Affine table = turntable(survey, moment);
        place = affine_compose(&table, &place);
        around = affine_compose(&table, &around);
    }
    *pose = (Pose){
        .place = place,
        .tint = text_vector(line, &scene_key_tint, moment->time),
        .opacity = text_number(line, &scene_key_opacity, moment->time),
        .unlit = text_has(line, &scene_key_unlit)
                     ? text_number(line, &scene_key_unlit, moment->time) >= 0.5
                     : head->traits & TRAIT_LIT && !has_lights(scene),
        .fuzz = text_number(line, &scene_key_fuzz, moment->time),
    };
    return line_scale_is_possible(line, &place, moment->frame, err)
           && crystal_set(&pose->crystal, scene, instance, moment->time, moment->frame, err)
           && transition_set(&pose->transition, scene, line, &around, moment->time, err);
}

bool stage_equals(const Stage *a, const Stage *b)
{
    return a->opening_count == b->opening_count
           && SAME_BYTES(a->openings, b->openings, a->opening_count)
           && SAME_BYTES(a->skins, b->skins, a->skin_count)
           && SAME_BYTES(a->ripples, b->ripples, a->ripple_count) && SAME_BYTES(&a->sky, &b->sky, 1)
           && a->ground.height == b->ground.height
           && SAME_BYTES(&a->ground.colour, &b->ground.colour, 1)
           && SAME_BYTES(a->lights, b->lights, a->light_count)
           && SAME_BYTES(a->lamps, b->lamps, a->lamp_count) && air_equals(&a->air, &b->air);
}

/* Whether the stage can change other than at a cut. */
static bool stage_is_keyed(const Scene *scene)
{
    for (size_t i = 0; i < scene->text.count; i++) {
        const Statement *line = &scene->text.statements[i];
        const LineKind kind = line_kind(line);
        if (kind != LINE_INSTANCE && kind != LINE_GROUP && text_is_keyed(line))
            return true;
    }
    return false;
}

bool stage_rehearse(const Scene *scene, const Survey *survey, Error *err)
{
    const bool keyed = stage_is_keyed(scene);
    Stage stage = {0};
    for (int32_t frame = scene->first; frame <= scene->last && !err->failed; frame++) {
        const Shot *shot = scene_shot(scene, frame);
        if (!keyed && frame != shot->start)
            continue;
        const Moment moment = stage_moment(scene, shot, frame, 0);
        stage_set(&stage, scene, survey, &moment, err);
        Pose pose;
        for (size_t i = 0; frame == scene->first && i < scene->instance_count && !err->failed; i++)
            stage_pose(&pose, scene, survey, &scene->instances[i], &moment, err);
    }
    stage_free(&stage);
    return !err->failed;
}

void stage_free(Stage *stage)
{
    free(stage->lights);
    free(stage->lamps);
    free(stage->openings);
    free(stage->ripples);
    free(stage->skins);
    air_free(&stage->air);
    *stage = (Stage){0};
}
