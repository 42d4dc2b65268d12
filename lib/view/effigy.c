#include "view/effigy.h"

#include "base/memory.h"
#include "base/random.h"
#include "view/fields.h"

enum { MOST_SPLATS = 80000 };

/* The share of its splat's radius by which a mote may lie off its centre. */
static const float SCATTER = 0.6f;

/* The finest level at which no more than MOST_SPLATS cover the model. */
static uint level_for(const Model *model)
{
    uint level = cluster_level(model->clusters[0]);
    while (level > 0 && cover_count(model, level - 1) <= MOST_SPLATS)
        level--;
    return level;
}

/* In square voxels. */
static double area_of(const Splat *splat)
{
    const double spacing = shape_radius(splat->shape) / SPLAT_RADIUS;
    return spacing * spacing;
}

static Mote mote_on(const Splat *splat, float voxel, Random *random)
{
    const vec3 normal = normal_unpack(splat->normal);
    const vec3 aside = cross(normal, random_direction(random));
    return (Mote){
        add3(splat->position, scale3(aside, SCATTER * shape_radius(splat->shape) * voxel)),
        splat->normal, splat->material};
}

/* Splats come in the order of a curve that fills the surface, so even steps of area along it are
 * evenly spread. Returns the motes' radius. */
static float scatter(Mote *motes, const Cover *cover)
{
    const Splat *splats = cover->splats;
    Random random = {1};
    double area = 0;
    for (size_t i = 0; i < cover->count; i++)
        area += area_of(&splats[i]);
    const double share = area / MOTE_COUNT;
    double passed = area_of(splats);
    for (size_t i = 0, at = 0; i < MOTE_COUNT; i++) {
        while (at + 1 < cover->count && passed < ((double)i + 0.5) * share)
            passed += area_of(&splats[++at]);
        const size_t place = random_next(&random) % (i + 1);
        motes[i] = motes[place];
        motes[place] = mote_on(&splats[at], cover->voxel, &random);
    }
    return SPLAT_RADIUS * (float)sqrt(share) * cover->voxel;
}

static bool send(Effigy *effigy, Gpu *gpu, const Fields *fields, Error *err)
{
    const size_t motes = MOTE_COUNT * sizeof(Mote), field = fields->count * sizeof(uint64_t);
    if (!gpu_reserve(&effigy->buffer, gpu, motes + 2 * field, GPU_LOCAL, "transitions", err))
        return false;
    gpu_write(gpu, &effigy->buffer, 0, effigy->motes, motes);
    gpu_write(gpu, &effigy->buffer, motes, fields->cells, 2 * field);
    effigy->likeness.motes = effigy->buffer.address;
    effigy->likeness.distances = effigy->buffer.address + motes;
    effigy->likeness.densities = effigy->buffer.address + motes + field;
    return true;
}

bool effigy_make(Effigy *effigy, Gpu *gpu, const Model *model, float voxel, Error *err)
{
    Cover cover;
    Fields fields = {0};
    bool ok = cover_make(&cover, model, level_for(model), voxel, err)
              && (effigy->motes || (effigy->motes = memory_zeroed(MOTE_COUNT, sizeof(Mote), err)));
    if (ok) {
        effigy->likeness.mote_radius = scatter(effigy->motes, &cover);
        ok =
            fields_make(&fields, &effigy->likeness, &cover, err) && send(effigy, gpu, &fields, err);
    }
    free(fields.cells);
    free(cover.splats);
    return ok;
}
