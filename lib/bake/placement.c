#include "bake/placement.h"

#include "bake/pools.h"
#include "base/memory.h"
#include "scene/chart.h"

enum { MOMENTS = 16 };

/* In the finest chart, and in each of the others. */
static const double FINE_PROBES = 40000, COARSE_PROBES = 12000;
/* A chart must be this much finer than the one about it to be worth its cost; and one that is so
 * much finer still needs another between them. */
static const double WORTHWHILE = 1.6, ABRUPT = 6;
/* A thing darkens the ground about it, out to this share of its size. */
static const float GROUND_REACH = 0.5f;
/* What a camera attends to lies within this share of its focus from the way there. */
static const float ATTENTION = 0.45f;

static vec3 about_centre(const Survey *survey, Point place)
{
    return point_narrow(point_sub(place, survey->centre));
}

static void add_instance(Box *box, const Scene *scene, const Survey *survey, size_t index,
                         const Moment *moment, Error *err)
{
    const SceneInstance *instance = &scene->instances[index];
    const StreamHead *head = &scene->store->assets[instance->asset].head;
    Pose pose;
    if (!stage_pose(&pose, scene, survey, instance, moment, err))
        return;
    const Box own = box_grown((Box){head->min, head->max}, (float)head->voxel);
    for (int i = 0; i < BOX_CORNERS; i++)
        *box = box_with(
            *box, about_centre(survey, affine_apply(&pose.place, point_from(box_corner(own, i)))));
}

static Box attended_by(const Camera *camera, const Survey *survey)
{
    const vec3 eye = about_centre(survey, camera->at),
               way = scale3(point_narrow(camera->forward), (float)camera->focus);
    const vec3 near = add3(eye, scale3(way, ATTENTION));
    return box_grown(box_with((Box){near, near}, add3(eye, way)), ATTENTION * (float)camera->focus);
}

static Box with_ground(Box box, const Ground *ground, const Survey *survey)
{
    if (ground->kind != GROUND_MATTE)
        return box;
    const vec3 size = box_size(box);
    const float height = (float)(ground->height - survey->centre.y);
    const float reach = GROUND_REACH * minf(2 * size.y, maxf(size.x, size.z));
    /* A ground that is far below does not draw the probes down to it. */
    const float bottom = clampf(height, box.min.y - box_longest(box), box.max.y);
    return (Box){{box.min.x - reach, bottom, box.min.z - reach},
                 {box.max.x + reach, box.max.y, box.max.z + reach}};
}

static BakedChart chart_for(Box box, double probes, const Survey *survey)
{
    const ChartBox own = {
        point_add(survey->centre, point_from(scale3(add3(box.min, box.max), 0.5f))),
        point_from(box_size(box))};
    return chart_about(own, chart_spacing(own, probes));
}

static uint32_t nest(BakedChart *charts, Box all, Box attended, const Survey *survey)
{
    const Box inner = box_overlap(attended, all);
    charts[0] = chart_for(all, FINE_PROBES, survey);
    if (box_is_empty(inner) || !(box_longest(inner) > 1e-5f * box_longest(all)))
        return 1;
    const BakedChart fine = chart_for(inner, FINE_PROBES, survey),
                     coarse = chart_for(all, COARSE_PROBES, survey);
    if (fine.spacing * WORTHWHILE > charts[0].spacing)
        return 1;
    charts[0] = fine;
    charts[1] = charts[2] = coarse;
    if (coarse.spacing < ABRUPT * fine.spacing)
        return 2;
    const float middle = sqrtf(box_longest(inner) * box_longest(all));
    charts[1] = chart_for(box_overlap(box_grown(inner, (middle - box_longest(inner)) / 2), all),
                          COARSE_PROBES, survey);
    return 3;
}

bool charts_place(BakedChart *charts, uint32_t *count, const Scene *scene, const Survey *survey,
                  Error *err)
{
    Box all = BOX_EMPTY, attended = BOX_EMPTY;
    Stage stage = {0};
    const int64_t span = scene->last - scene->first, steps = LESSER(span, MOMENTS);
    for (int64_t step = 0; step <= steps && !err->failed; step++) {
        const int32_t frame = scene->first + (int32_t)(span * step / GREATER(steps, 1));
        const Moment moment = stage_moment(scene, scene_shot(scene, frame), frame, 0);
        for (size_t i = 0; i < (step ? scene->changing_count : scene->instance_count); i++)
            add_instance(&all, scene, survey, i, &moment, err);
        if (stage_set(&stage, scene, survey, &moment, err))
            attended = box_join(attended, attended_by(&stage.camera, survey));
    }
    if (!err->failed) {
        Pools pools;
        pools_find(&pools, &stage, survey);
        const Box things = box_is_empty(all) ? attended : all;
        const Box lit =
            stage.ground.kind == GROUND_MATTE ? pools_join(&pools, things, GROUND_REACH) : things;
        *count = nest(charts, with_ground(lit, &stage.ground, survey), attended, survey);
    }
    stage_free(&stage);
    return !err->failed;
}
