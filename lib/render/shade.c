/* From a sample's marks to its light: finds each pixel's surface, lights it, and adds it to the
 * sums. */
#include "base/memory.h"
#include "render/fades.h"
#include "render/renderer.h"

extern const Shader shader_mark_ground, shader_list_tiles, shader_sift_tiles, shader_resolve_splats,
    shader_resolve_bricks;
extern const Shader shader_shade_beauty, shader_shade_spilt, shader_shade_openness,
    shader_shade_data, shader_crystal;

/* Past this many samples, pixels pool their sky rays less, and at twice as many not at all. */
enum { POOLED_SAMPLES = 128 };

static const Shader *shader_for(Pass pass, uint32_t features)
{
    if (pass == PASS_BEAUTY)
        return features & LIGHT_SPILLS ? &shader_shade_spilt : &shader_shade_beauty;
    return pass == PASS_AO ? &shader_shade_openness : &shader_shade_data;
}

static const Ground *ground_of(const Renderer *r, const Outlook *o)
{
    return &o->plan.realm->stages[r->sampled].ground;
}

static SampleArguments arguments_for(const Renderer *r, const Outlook *o)
{
    const Realm *realm = o->plan.realm;
    const Ground *ground = ground_of(r, o);
    return (SampleArguments){
        .views = o->record.address,
        .instances = realm->world.buffer.address,
        .visible = r->rasteriser.visible.address,
        .lighting = outlook_lights(o)->buffer.address,
        .tile_work = o->tile_work.address,
        .tiles = o->tiles.address,
        .texels = o->texels.address,
        .occlusions = realm->crevices.table.address,
        .sums = o->sums.address,
        .fog = o->veil.froxels.grid,
        .sieves = o->veil.sieves.address,
        .ground_colour = point_narrow(ground->colour),
        .ground_height = world_point(&realm->world, (Point){0, ground->height, 0}).y,
        .ground_owner = OWNER_GROUND | (ground->kind == GROUND_SHADOWS ? OWNER_SHADOWS_ONLY : 0),
        .changing_count = (uint)realm->world.scene->changing_count,
        .pass = r->options->pass,
        .pooling = clampf(2 - (float)renderer_image_samples(r) / POOLED_SAMPLES, 0, 1),
    };
}

static void run_on_listed_tiles(const Outlook *o, const Shader *shader, uint32_t features,
                                const SampleArguments *arguments)
{
    gpu_run_indirect(o->plan.realm->world.gpu, &SHADER_WITH(*shader, features), arguments,
                     sizeof *arguments, &o->tile_work, arguments->tile_work - o->tile_work.address);
}

static size_t tile_count(const Outlook *o)
{
    return (size_t)tiles_along(o->sample.width) * tiles_along(o->sample.height);
}

/* The arguments of a pass that takes another of the lists of tiles. */
static SampleArguments for_list(SampleArguments arguments, const Outlook *o, size_t list)
{
    arguments.tile_work += list * sizeof(Work);
    arguments.tiles += list * tile_count(o) * sizeof(uint32_t);
    return arguments;
}

/* Any features are those of sift_tiles.comp. */
static void list_tiles(const Renderer *r, const Outlook *o, const SampleArguments *arguments,
                       uint32_t features)
{
    const Work none = {groups_for(0), 0}, empty[TILE_LISTS] = {none, none, none};
    gpu_write(r->gpu, &o->tile_work, arguments->tile_work - o->tile_work.address, empty,
              features & LIST_SORTED ? sizeof empty : sizeof none);
    gpu_run(r->gpu, features ? &SHADER_WITH(shader_sift_tiles, features) : &shader_list_tiles,
            arguments, sizeof *arguments, DIVIDE_UP(tile_count(o), PASS_GROUP));
}

/* Adds the ground and the strokes to the marks, and lists the tiles that hold any. */
static void finish_marks(const Renderer *r, const Outlook *o, const SampleArguments *arguments)
{
    Realm *realm = o->plan.realm;
    const GroundKind ground = ground_of(r, o)->kind;
    if (ground == GROUND_MATTE || (ground == GROUND_SHADOWS && r->options->pass == PASS_BEAUTY))
        gpu_run(r->gpu, &shader_mark_ground, arguments, sizeof *arguments, tile_count(o));
    const World world = outlook_world(o);
    painter_draw(&realm->painter, &world, &o->sample, arguments, r->rasteriser.tally.address);
    list_tiles(r, o, arguments, o->gap_count ? LIST_SOLIDS : 0);
}

/* The sky's shadows and baked light are left to the pass that lights every surface. */
static void resolve_crystal(const Renderer *r, const Outlook *o, SampleArguments arguments)
{
    const uint32_t light = CRYSTAL_LIT | (outlook_lights(o)->features & ~LIGHT_RAYS);
    const uint32_t features = r->options->pass == PASS_BEAUTY ? light : 0;
    list_tiles(r, o, &arguments, INSTANCE_CRYSTAL);
    run_on_listed_tiles(o, &shader_crystal, features, &arguments);
}

void shade_resolve(const Renderer *r, const Outlook *o)
{
    const Realm *realm = o->plan.realm;
    const World *world = &realm->world;
    const SampleArguments arguments = arguments_for(r, o);
    const size_t instances = world->scene->instance_count, marched = world->all.marched;
    const uint32_t lamps = realm->lights.features & LIGHT_LAMPS ? MARCH_LAMPS : 0;
    finish_marks(r, o, &arguments);
    if (marched < instances)
        run_on_listed_tiles(o, &shader_resolve_splats, instances > 1 ? RESOLVE_MANY_INSTANCES : 0,
                            &arguments);
    if (marched > 0)
        run_on_listed_tiles(o, &shader_resolve_bricks, march_features(world) | lamps, &arguments);
    crevices_resolve(&realm->crevices, r->gpu, &arguments, &o->tile_work);
    painter_underlay(&realm->painter, r->gpu, &o->sample);
    if (world->all.flags & INSTANCE_CRYSTAL)
        resolve_crystal(r, o, for_list(arguments, o, 1));
    if (fades_resolve(r, o) && o->gap_count == 0)
        list_tiles(r, o, &arguments, 0);
}

static bool shows_either(const Outlook *o, OpeningKind a, OpeningKind b)
{
    for (const Gap *gap = o->gaps; gap < o->gaps + o->gap_count; gap++) {
        const uint32_t kind = o->plan.realm->stages[NOW].openings[gap->opening].kind;
        if (kind == a || kind == b)
            return true;
    }
    return false;
}

static void shade_list(const Outlook *o, const SampleArguments *arguments, uint32_t list,
                       uint32_t lights)
{
    const SampleArguments own = for_list(*arguments, o, list);
    run_on_listed_tiles(o, shader_for(PASS_BEAUTY, lights),
                        lights | o->veil.features | list << TILES_SHIFT, &own);
}

void shade_light(const Renderer *r, const Outlook *o, int index)
{
    const Lights *lights = outlook_lights(o);
    const SampleArguments arguments = arguments_for(r, o);
    const bool sorted = o->gap_count > 0 && r->options->pass == PASS_BEAUTY;
    if (o->gap_count > 0)
        list_tiles(r, o, &arguments, sorted ? LIST_SORTED : 0);
    run_on_listed_tiles(o, shader_for(r->options->pass, lights->features),
                        lights->features | o->veil.features, &arguments);
    if (sorted && shows_either(o, OPENING_PORTAL, OPENING_SKINS))
        shade_list(o, &arguments, TILES_RELAYED, 0);
    if (sorted && shows_either(o, OPENING_ORB, OPENING_WATER))
        shade_list(o, &arguments, TILES_GLAZED, lights->features & ~(LIGHT_RAYS | LIGHT_PANORAMA));
    veil_draw(&o->veil, lights, r->gpu, &o->sample, &arguments, index);
}
