#include "scene/survey.h"

#include "base/memory.h"
#include "scene/manner.h"
#include "scene/worlds.h"

enum { MOMENTS = 48, DIRECTIONS = 6 };

/* The automatic camera: degrees to the right of the front, the second for a scan that faces that
 * way; degrees above the level, the second for flat things; and the share of the picture that the
 * scene spans. */
static const double SWING = 25, SWING_TO_FACE = 45, RISE = 16, RISE_OVER_FLAT = 40, FILL = 0.86;

/* How far a scene reaches along each of several directions. */
typedef struct Reach {
    Point directions[DIRECTIONS];
    double farthest[DIRECTIONS];
    int count;
    bool padded; /* for the discs round the splats' centres, and for strokes */
} Reach;

/* What the last search of a model found: it reaches no farther than this. Instances that are
 * turned alike, or only about the direction, need no other. */
typedef struct Known {
    Point direction; /* of unit length */
    double most;
} Known;

typedef struct Surveyor {
    Scene *scene;
    const Survey *survey;
    bool exactly;
    Known (*known)[DIRECTIONS]; /* for each asset */
} Surveyor;

static double box_reach(const StreamHead *head, Point direction)
{
    const Point corner = {direction.x > 0 ? head->max.x : head->min.x,
                          direction.y > 0 ? head->max.y : head->min.y,
                          direction.z > 0 ? head->max.z : head->min.z};
    return point_dot(corner, direction);
}

static double cluster_reach(const Cluster *cluster, Point direction)
{
    return point_dot(point_from(cluster->centre), direction)
           + cluster->radius * point_length(direction);
}

/* Raises `*farthest` to the farthest splat under a cluster, unless that is within `slack` of it. */
static void tree_reach(double *farthest, const Model *model, uint32_t index, Point direction,
                       double slack)
{
    const Cluster cluster = model->clusters[index];
    if (cluster_reach(&cluster, direction) <= *farthest + slack)
        return;
    const uint32_t children = cluster_child_count(cluster);
    if (children == 0) {
        Splat splats[CLUSTER_SPLATS];
        model_decode(splats, model, index);
        for (uint32_t i = 0; i < cluster_splat_count(cluster); i++)
            *farthest = fmax(*farthest, point_dot(point_from(splats[i].position), direction));
        return;
    }
    uint32_t best = 0; /* the likeliest goes first, so that the rest are seldom opened */
    const Cluster *child = &model->clusters[cluster.first_child];
    for (uint32_t i = 1; i < children; i++)
        best =
            cluster_reach(child + i, direction) > cluster_reach(child + best, direction) ? i : best;
    for (uint32_t i = 0; i < children; i++)
        tree_reach(farthest, model, cluster.first_child + (best + i) % children, direction, slack);
}

static bool instance_reach(Reach *reach, const Surveyor *surveyor, const SceneInstance *instance,
                           const Moment *moment, Error *err)
{
    Scene *scene = surveyor->scene;
    const StreamHead *head = &scene->store->assets[instance->asset].head;
    const bool by_splats = surveyor->exactly && head->first == head->last;
    Pose pose;
    uint32_t slot = 0;
    if (!stage_pose(&pose, scene, surveyor->survey, instance, moment, err)
        || (by_splats
            && !store_fetch(&slot, scene->store, instance->asset, head->first, scene->first, err)))
        return false;

    const double padding =
        reach->padded ? SPLAT_RADIUS * head->voxel + manner_overhang(scene, instance, moment->time)
                      : 0;
    for (int i = 0; i < reach->count; i++) {
        const Point world = reach->directions[i];
        const Point own = {point_dot(pose.place.x, world), point_dot(pose.place.y, world),
                           point_dot(pose.place.z, world)};
        const double slack = head->voxel * point_length(own) / 2;
        const double start = point_dot(pose.place.at, world) + padding * point_length(own);
        const double by_box = box_reach(head, own);
        double farthest = reach->farthest[i] - start;
        Known *known = &surveyor->known[instance->asset][i];
        const bool alike = point_length(point_sub(point_unit(own), known->direction)) < 1e-9;
        if ((alike ? known->most * point_length(own) : by_box) <= farthest + slack)
            continue;
        if (by_splats && scene->store->held[slot].model.outline.clusters > 0)
            tree_reach(&farthest, &scene->store->held[slot].model, 0, own, slack);
        else
            farthest = by_box;
        *known = (Known){point_unit(own), fmin(farthest, by_box) / point_length(own)};
        /* A scan's box leaves out its stray points. */
        reach->farthest[i] = fmax(reach->farthest[i], start + fmin(farthest, by_box));
    }
    return true;
}

/* Of the boxes and spheres of fog. */
static bool fog_reach(Reach *reach, const Scene *scene, const Moment *moment, Error *err)
{
    Air air = {0};
    const bool ok = air_set(&air, scene, &AFFINE_IDENTITY, moment->time, moment->frame, err);
    for (size_t f = 0; ok && f < air.fog_count; f++)
        for (int i = 0; i < reach->count; i++)
            reach->farthest[i] =
                fmax(reach->farthest[i], fog_extent(&air.fogs[f], reach->directions[i]));
    air_free(&air);
    return ok;
}

/* Whether it holds anything but water and fog, which may run on far past what is to be seen. */
static bool has_solids(const Scene *scene)
{
    for (size_t i = 0; i < scene->opening_count; i++)
        if (line_kind(scene->openings[i].line) != LINE_WATER)
            return true;
    return scene->instance_count > 0;
}

static bool openings_reach(Reach *reach, const Surveyor *surveyor, const Moment *moment, Error *err)
{
    const Scene *scene = surveyor->scene;
    for (size_t k = 0; k < scene->opening_count; k++) {
        Opening opening;
        if (!stage_opening(&opening, scene, surveyor->survey, k, moment, err))
            return false;
        for (int i = 0; i < reach->count && !(opening.kind == OPENING_WATER && has_solids(scene));
             i++)
            reach->farthest[i] =
                fmax(reach->farthest[i], opening_extent(&opening, reach->directions[i]));
    }
    return true;
}

/* Over moments spread through the film, with the turntable turning if `turning`. */
static bool scene_reach(Reach *reach, const Surveyor *surveyor, bool turning, Error *err)
{
    const Scene *scene = surveyor->scene;
    const int64_t span = scene->last - scene->first, steps = LESSER(span, MOMENTS);
    for (int i = 0; i < reach->count; i++)
        reach->farthest[i] = -INFINITY;
    for (int64_t step = 0; step <= steps; step++) {
        Moment moment = stage_moment(scene, scene->shots,
                                     scene->first + (int32_t)(span * step / GREATER(steps, 1)), 0);
        moment.turn *= turning;
        for (size_t i = 0; i < (step ? scene->changing_count : scene->instance_count); i++)
            if (!instance_reach(reach, surveyor, &scene->instances[i], &moment, err))
                return false;
        if (!openings_reach(reach, surveyor, &moment, err)
            || (!has_solids(scene) && !fog_reach(reach, scene, &moment, err)))
            return false;
    }
    for (int i = 0; i < reach->count; i++)
        if (reach->farthest[i] == -INFINITY)
            reach->farthest[i] = point_length(reach->directions[i]);
    return true;
}

static bool measure_box(Survey *survey, Point *size, const Surveyor *surveyor, Error *err)
{
    Reach reach = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                   .count = DIRECTIONS};
    if (!scene_reach(&reach, surveyor, false, err))
        return false;
    const double *far = reach.farthest;
    *size = (Point){far[0] + far[3], far[1] + far[4], far[2] + far[5]};
    survey->centre = (Point){(far[0] - far[3]) / 2, (far[1] - far[4]) / 2, (far[2] - far[5]) / 2};
    survey->radius = point_length(*size) / 2;
    if (survey->radius == 0 && surveyor->scene->instance_count) /* a single splat */
        survey->radius =
            surveyor->scene->store->assets[surveyor->scene->instances->asset].head.voxel;
    survey->lowest = has_solids(surveyor->scene) ? -far[4] : 0;
    return true;
}

/* By directions on a spiral over the sphere, no point of which is more than 18 degrees from one. */
static bool measure_extent(Survey *survey, const Surveyor *surveyor, Error *err)
{
    enum { ROUNDS = 14, ALL = ROUNDS * DIRECTIONS };
    const double golden_angle = 2.39996322972865, missed = cos(18 * M_PI / 180);
    double farthest = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Reach reach = {.count = DIRECTIONS, .padded = true};
        for (int i = 0; i < DIRECTIONS; i++) {
            const int k = round * DIRECTIONS + i;
            const double y = (2 * k + 1.0) / ALL - 1, out = sqrt(1 - y * y);
            reach.directions[i] =
                (Point){out * cos(k * golden_angle), y, out * sin(k * golden_angle)};
        }
        if (!scene_reach(&reach, surveyor, false, err))
            return false;
        for (int i = 0; i < DIRECTIONS; i++)
            farthest =
                fmax(farthest, reach.farthest[i] - point_dot(survey->centre, reach.directions[i]));
    }
    survey->extent = farthest / missed;
    return true;
}

/* The head of the scene's model if it has only one instance, or else a blank one. */
static StreamHead lone_head(const Scene *scene)
{
    return scene->instance_count == 1 ? scene->store->assets[scene->instances->asset].head
                                      : (StreamHead){0};
}

/* Pushes the four sides of the camera's pyramid against the scene. */
static bool place_camera(Survey *survey, Point size, const Surveyor *surveyor, double slope,
                         double aspect, Error *err)
{
    const double swing = lone_head(surveyor->scene).traits & TRAIT_SIDEWAYS ? SWING_TO_FACE : SWING;
    const double flatness =
        survey->is_site ? 1 : fmax(0, 1 - 2.5 * size.y / fmax(fmin(size.x, size.z), 1e-300));
    const Point degrees = {-(RISE + (RISE_OVER_FLAT - RISE) * flatness), swing, 0};
    const Affine frame = affine_place((Point){0, 0, 0}, degrees, (Point){1, 1, 1}); /* z is back */
    const double across = slope * aspect * FILL, tall = slope * FILL;
    Reach reach = {
        {affine_turn(&frame, (Point){1, 0, across}), affine_turn(&frame, (Point){-1, 0, across}),
         affine_turn(&frame, (Point){0, 1, tall}), affine_turn(&frame, (Point){0, -1, tall})},
        .count = 4,
        .padded = true};
    if (!scene_reach(&reach, surveyor, true, err))
        return false;

    const double *far = reach.farthest, middle = point_dot(survey->centre, frame.z);
    const double back = fmax(fmax((far[0] + far[1]) / (2 * across), (far[2] + far[3]) / (2 * tall)),
                             middle + survey->radius);
    const Point at = {(far[0] - far[1]) / 2, (far[2] - far[3]) / 2, back};
    survey->at = affine_turn(&frame, at);
    survey->look = affine_turn(&frame, (Point){at.x, at.y, middle});
    return true;
}

static const Shot *automatic_shot(const Scene *scene)
{
    for (const Shot *shot = scene->shots; shot < scene->shots + scene->shot_count; shot++)
        if (!text_has(shot->camera, &key_at))
            return shot;
    return NULL;
}

static bool survey_scene(Survey *survey, Scene *scene, double aspect, bool exactly, Error *err)
{
    *survey = (Survey){.is_site = lone_head(scene).site != SITE_NONE};
    const Surveyor surveyor = {
        scene, survey, exactly,
        memory_zeroed(scene->store->asset_count, sizeof *surveyor.known, err)};
    const Shot *shot = automatic_shot(scene);
    const double fov = shot ? text_number(shot->camera, &scene_key_fov, shot->start) : 0;
    Point size;
    const bool ok =
        surveyor.known && measure_box(survey, &size, &surveyor, err)
        && (!scene->in_orb || measure_extent(survey, &surveyor, err))
        && (!shot || place_camera(survey, size, &surveyor, tan(fov * (M_PI / 360)), aspect, err));
    free(surveyor.known);
    return ok;
}

bool survey_worlds(Survey *surveys, Scene *scene, double aspect, bool exactly, Error *err)
{
    for (uint32_t i = 0; i < scene->worlds->count; i++)
        if (!survey_scene(&surveys[i], scene->worlds->scenes[i], aspect, exactly, err)
            || !stage_rehearse(scene->worlds->scenes[i], &surveys[i], err))
            return false;
    return true;
}
