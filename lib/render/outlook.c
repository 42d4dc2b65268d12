/* An outlook's buffers, and the start of each of its samples. */
#include "base/memory.h"
#include "render/renderer.h"

/* Where fog in another view changes, its history is trusted by this much. */
static const float FOG_TRUST = 0.6f;

/* Returns the bytes that they take. */
static size_t lay_out_claims(Outlook *o)
{
    const Opening *openings = o->plan.realm->stages[NOW].openings;
    size_t bytes = 0;
    for (Gap *gap = o->gaps; gap < o->gaps + o->gap_count; gap++) {
        gap->claims = bytes;
        if (effect_of(&openings[gap->opening])->pieces)
            bytes += sizeof(Work) + gap_tiles(gap) * sizeof(uint32_t);
    }
    return bytes;
}

bool outlook_reserve(Outlook *o, Gpu *gpu, Error *err)
{
    const ImageSize size = o->plan.crop.size;
    const size_t pixels = image_area(size),
                 tiles = (size_t)tiles_along(size.width) * tiles_along(size.height);
    o->backdrop_size = backdrop_size(o);
    const size_t backdrop = (size_t)plane_pitch(o->backdrop_size.width) * o->backdrop_size.height;
    const struct {
        GpuBuffer *buffer;
        size_t size;
        const char *name;
    } needs[] = {
        {&o->record, sizeof(Record), "views"},
        {&o->texels, pixels * sizeof(Texel), "surfaces"},
        {&o->marks, pixels * sizeof(uint64_t), "depths"},
        {&o->starts, o->plan.framing.starts ? pixels * sizeof(float) : 0, "depths"},
        {&o->sums, pixels * sizeof(float[4]), "colours"},
        {&o->tiles, TILE_LISTS * tiles * sizeof(uint32_t), "tiles"},
        {&o->tile_work, TILE_LISTS * sizeof(Work), "tiles"},
        {&o->backdrop, outlook_has_backdrop(o) ? backdrop * sizeof(uint32_t) : 0, "the sky"},
        {&o->effects, o->gap_count * EFFECT_BYTES, "openings"},
        {&o->claims, lay_out_claims(o), "tiles"},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].size > 0
            && !gpu_reserve(needs[i].buffer, gpu, needs[i].size, GPU_LOCAL, needs[i].name, err))
            return false;
    return true;
}

static View view_for(const Outlook *o, const Renderer *r, int index)
{
    /* Where things move, history may be dropped, so each picture must cover the lens by itself. */
    const uint32_t sharers =
        r->change.still ? renderer_image_samples(r) : (uint32_t)r->options->samples;
    View view = camera_sample(&o->plan.prospects[r->sampled], &o->plan.realm->world, &o->plan.crop,
                              renderer_serial(r, index), sharers);
    view.target = o->marks.address;
    view.starts = o->plan.framing.starts ? o->starts.address : 0;
    view.facing = !(o->cuts || r->options->no_cull);
    if (r->options->no_cull)
        view.detail = 0;
    return view;
}

/* The camera's own outlook has its fog weighed pixel by pixel; see veil_weigh(). */
static float trust_in(const OutlookPlan *plan)
{
    const Stage *stages = plan->realm->stages;
    return plan->realm->change.trust
           * (plan->outer && !air_equals(&stages[NOW].air, &stages[BEFORE].air) ? FOG_TRUST : 1);
}

/* An inner outlook is read once this sample is in it; the camera's own, while it has the earlier
 * ones. */
static Record record_of(const Outlook *o, int index)
{
    const int last = o->plan.outer ? index : GREATER(index - 1, 0);
    const OutlookPlan *plan = &o->plan;
    const Realm *realm = plan->realm;
    const Crop *crop = &plan->crop, *outer = plan->outer ? &plan->outer->plan.crop : crop;
    const float zoom = crop->zoom / outer->zoom;
    return (Record){
        .views = {[VIEW_SAMPLE] = o->sample,
                  [VIEW_NOW] = camera_view(&plan->prospects[NOW], &realm->world, crop),
                  [VIEW_BEFORE] = camera_view(&plan->prospects[BEFORE], &realm->world, crop)},
        .texels = o->texels.address,
        .sums = o->sums.address,
        .background = o->veil.features ? o->veil.background.address : o->sums.address,
        .backdrop = o->backdrop.address,
        .instances = realm->world.buffer.address,
        .trails = realm->trail_buffer.address,
        .lighting = outlook_lights(o)->buffer.address,
        .backdrop_width = o->backdrop_size.width,
        .backdrop_height = o->backdrop_size.height,
        .share = plan->outer ? 1 : 1 / (float)(last + 1),
        .background_share = veil_background_share(&o->veil, last),
        .trail_count = (uint)realm->world.scene->changing_count,
        .trust = trust_in(plan),
        .unit = (float)plan->prospects[NOW].unit,
        .shrinking = (float)log2(plan->prospects[BEFORE].unit / plan->prospects[NOW].unit),
        .zoom = zoom,
        .shift = {(outer->corner.x + 0.5f) * zoom - 0.5f - crop->corner.x,
                  (outer->corner.y + 0.5f) * zoom - 0.5f - crop->corner.y},
        .middle = world_point(&realm->world, realm->world.survey->centre),
        .reach = plan->prospects[NOW].reach > 0 ? (float)plan->prospects[NOW].reach : INFINITY,
    };
}

void outlook_begin(Outlook *o, const Renderer *r, int index)
{
    const size_t pixels = image_area(o->plan.crop.size);
    o->sample = view_for(o, r, index);
    const Record record = record_of(o, index);
    gpu_write(r->gpu, &o->record, 0, &record, sizeof record);
    gpu_fill(r->gpu, &o->marks, 0, pixels * sizeof(uint64_t), o->plan.outer ? MASKED : UINT32_MAX);
    if (o->plan.outer || index == 0)
        gpu_fill(r->gpu, &o->sums, 0, pixels * sizeof(float[4]), 0);
    if (o->plan.framing.starts)
        gpu_fill(r->gpu, &o->starts, 0, pixels * sizeof(float), 0);
}
