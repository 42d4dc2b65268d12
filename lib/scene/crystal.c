#include "scene/crystal.h"

#include "scene/material.h"

static const double FORMING_SECONDS = 0.5;

/* Unless the line says, so many cells span the middle one of a model's three sides; but no more
 * than so many span the longest. */
static const double CELLS_ACROSS = 5, CELLS_ALONG = 100;

static const Key key_cell = {"cell", KEY_NUMBER, .range = RANGE_POSITIVE};
static const Key key_center = {.name = "center", .type = KEY_VECTOR};
static const Key key_reveal = {"reveal", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
static const Key key_erode = {"erode", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};

const Key *const crystal_keys[] = {&key_cell, &key_center, &key_reveal, &key_erode, NULL};

bool crystal_is_swept(const Statement *line)
{
    return text_has(line, &key_reveal) || text_has(line, &key_erode);
}

/* A stretched model has more cells, not longer ones; but they must stay fixed to it. */
static Point proportions(const Statement *line, double first_frame)
{
    const Affine place = text_placement(line, first_frame);
    const Point lengths = {point_length(place.x), point_length(place.y), point_length(place.z)};
    return point_scale(lengths, 1 / affine_mean_scale(&place));
}

static Sweep sweep_at(const Statement *line, const StreamHead *head, Point density, double time)
{
    const Affine place = text_placement(line, time), to_model = affine_inverse(&place);
    const Point origin = {head->origin[0], head->origin[1], head->origin[2]};
    const Point centre =
        text_has(line, &key_center)
            ? point_sub(affine_apply(&to_model, text_vector(line, &key_center, time)), origin)
            : point_scale(point_from(add3(head->min, head->max)), 0.5);
    const double cells = cbrt(density.x * density.y * density.z) / affine_mean_scale(&place);
    return (Sweep){
        point_mul(centre, density),
        text_has(line, &key_reveal) ? cells * text_number(line, &key_reveal, time) : INFINITY,
        text_has(line, &key_erode) ? cells * text_number(line, &key_erode, time) : -INFINITY,
    };
}

static bool has_no_keys(const Statement *line, Error *err)
{
    for (const Key *const *key = crystal_keys; *key; key++)
        if (text_has(line, *key))
            return text_fail(line, err, "%s is a key of crystal; add material=crystal",
                             (*key)->name);
    return true;
}

static bool has_scale(const Statement *line, double time, int32_t frame, Error *err)
{
    const Affine place = text_placement(line, time);
    return line_scale_is_possible(line, &place, frame, err);
}

bool crystal_set(Crystal *crystal, const Scene *scene, const SceneInstance *instance, double time,
                 int32_t frame, Error *err)
{
    const Statement *line = instance->line;
    *crystal = (Crystal){0};
    if (substance_of(line) != SUBSTANCE_CRYSTAL)
        return has_no_keys(line, err);
    const double earlier =
        fmax(time - FORMING_SECONDS * scene_fps(scene), fmin(time, scene->first));
    if (!has_scale(line, scene->first, scene->first, err) || !has_scale(line, earlier, frame, err))
        return false;
    if (text_has(line, &key_center) && !crystal_is_swept(line))
        return text_fail(line, err, "center needs a radius; add reveal= or erode=");

    const StreamHead *head = &scene->store->assets[instance->asset].head;
    const Point shape = proportions(line, scene->first);
    const Point size = point_mul(point_from(sub3(head->max, head->min)), shape);
    const double longest = fmax(fmax(size.x, size.y), fmax(size.z, head->voxel));
    const double middle = fmax(fmin(size.x, size.y), fmin(fmax(size.x, size.y), size.z));
    const double cell =
        line_number_or(line, &key_cell, time, fmax(middle / CELLS_ACROSS, longest / CELLS_ALONG));
    if (longest > CRYSTAL_CELL_LIMIT * cell)
        return text_fail(line, err,
                         "at frame %d the crystal passes the limit of %d cells along its model; "
                         "give a larger cell",
                         frame, CRYSTAL_CELL_LIMIT);
    crystal->density = point_scale(shape, 1 / cell);
    crystal->now = sweep_at(line, head, crystal->density, time);
    crystal->earlier = sweep_at(line, head, crystal->density, earlier);
    return true;
}
