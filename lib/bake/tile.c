#include "bake/tile.h"

#include "base/memory.h"

/* A cell keeps apart what faces each of six ways, and what glows from what does not; and
 * then the two sides of broad pools. */
enum { FACINGS = 6, POOL_KINDS = 2 * FACINGS, KINDS = POOL_KINDS + 2 };
enum { TILE_VOLUME = TILE_CELLS * TILE_CELLS * TILE_CELLS };
_Static_assert(KINDS < 1 << CELL_COUNT_BITS, "ShellGrid.cells");

/* Discs overlap, so that they leave no gap. What glows is cut back to its true size. */
static const float GLOWING_RADIUS = 0.55f;

/* A splat, in cells from the tile's corner. */
typedef struct Flake {
    vec3 at, normal;
    float radius, opacity;
    vec3 albedo, glow;
    bool unlit;
    const Pool *pool; /* that it is part of, or NULL */
} Flake;

/* The sums of the flakes of one kind that touch a cell, weighed by area. */
typedef struct Heap {
    uint32_t next, kind; /* heaps are numbered from 1 */
    float area, opacity, squares, unlit;
    vec3 at, normal, albedo, glow;
    Box centres, discs;
} Heap;

struct Workbench {
    uint32_t heads[TILE_VOLUME];
    Heap *heaps;
    size_t heap_count, capacity, cell_count;
    int size[3]; /* of the tile, where the shell's edge cuts it short */
    float linear[256];
};

Workbench *workbench_create(Error *err)
{
    Workbench *bench = memory_zeroed(1, sizeof *bench, err);
    for (int i = 0; bench && i < 256; i++)
        bench->linear[i] = srgb_to_linear((float)i / 255);
    return bench;
}

void workbench_free(Workbench *bench)
{
    if (bench)
        free(bench->heaps);
    free(bench);
}

static vec3 all_three(float x)
{
    return vec3(x, x, x);
}

static uint32_t *head_of(Workbench *bench, int x, int y, int z)
{
    return &bench->heads[(z * TILE_CELLS + y) * TILE_CELLS + x];
}

static Heap *heap_for(Workbench *bench, uint32_t *head, uint32_t kind, Error *err)
{
    for (uint32_t i = *head; i > 0; i = bench->heaps[i].next)
        if (bench->heaps[i].kind == kind)
            return &bench->heaps[i];
    if (!RESERVE(bench->heaps, bench->capacity, bench->heap_count + 2, err))
        return NULL;
    bench->cell_count += *head == 0;
    Heap *heap = &bench->heaps[++bench->heap_count];
    *heap = (Heap){*head, kind, .centres = BOX_EMPTY, .discs = BOX_EMPTY};
    *head = (uint32_t)bench->heap_count;
    return heap;
}

/* `at` is from the cell's corner. */
static void heap_add(Heap *heap, const Flake *flake, vec3 at)
{
    const float area = PI * flake->radius * flake->radius + 1e-20f;
    const float radius = flake->radius * (heap->kind >= FACINGS ? GLOWING_RADIUS : 1);
    /* Sheer facets that overlapped would give a ray two chances. */
    const vec3 reach = flake->pool ? vec3(0, 0.01f, 0) : all_three(radius);
    heap->area += area;
    heap->opacity += area * flake->opacity;
    heap->squares += area * dot(at, at);
    heap->unlit += flake->unlit ? area : 0;
    heap->at = add3(heap->at, scale3(at, area));
    heap->normal = add3(heap->normal, scale3(flake->normal, area));
    heap->albedo = add3(heap->albedo, scale3(flake->albedo, area));
    heap->glow = add3(heap->glow, scale3(flake->glow, area));
    heap->centres = box_with(heap->centres, at);
    heap->discs = box_join(heap->discs, (Box){sub3(at, reach), add3(at, reach)});
}

static uint32_t kind_of(const Flake *flake)
{
    const vec3 n = flake->normal;
    if (flake->pool && flake->pool->broad)
        return POOL_KINDS + (n.y > 0);
    const float x = absf(n.x), y = absf(n.y), z = absf(n.z);
    const int facing = x >= y && x >= z ? n.x > 0 : y >= z ? 2 + (n.y > 0) : 4 + (n.z > 0);
    return (uint32_t)facing + (!flake->unlit && length(flake->glow) > 0 ? FACINGS : 0);
}

typedef struct Cells {
    int first, end;
} Cells;

/* Those along one axis that a disc reaches. */
static Cells cells_along(float at, float normal, float radius, int size)
{
    const float reach = radius * sqrtf(maxf(1 - normal * normal, 0)) + 0.01f;
    return (Cells){(int)clampf(at - reach, 0, (float)size),
                   (int)clampf(at + reach + 1, 0, (float)size)};
}

/* Into every cell that its disc may touch. */
static void drop(Workbench *bench, const Flake *flake, Error *err)
{
    const vec3 n = flake->normal;
    const Cells xs = cells_along(flake->at.x, n.x, flake->radius, bench->size[0]),
                ys = cells_along(flake->at.y, n.y, flake->radius, bench->size[1]),
                zs = cells_along(flake->at.z, n.z, flake->radius, bench->size[2]);
    const float thickness = 0.51f * (absf(n.x) + absf(n.y) + absf(n.z));
    const uint32_t kind = kind_of(flake);
    for (int z = zs.first; z < zs.end; z++)
        for (int y = ys.first; y < ys.end; y++)
            for (int x = xs.first; x < xs.end; x++) {
                const vec3 at = sub3(flake->at, vec3((float)x, (float)y, (float)z));
                if (absf(dot(sub3(at, all_three(0.5f)), n)) > thickness)
                    continue;
                Heap *heap = heap_for(bench, head_of(bench, x, y, z), kind, err);
                if (heap)
                    heap_add(heap, flake, at);
            }
}

static void paint_flake(Flake *flake, Material material, const Instance *instance,
                        const float *linear)
{
    const uint32_t bytes = material.colour;
    const vec3 colour = mul3(instance->tint, vec3(linear[bytes & 0xff], linear[bytes >> 8 & 0xff],
                                                  linear[bytes >> 16 & 0xff]));
    const float glow = material_glow(material);
    flake->unlit = instance->flags & INSTANCE_UNLIT;
    flake->opacity = instance->opacity * material_opacity(material);
    flake->albedo = flake->unlit ? all_three(0) : min3(colour, all_three(1));
    flake->glow = scale3(colour, maxf(glow, 0) + (float)flake->unlit);
}

/* `corner` is the tile's, in the world. */
static void drop_cluster(Workbench *bench, const Exhibit *exhibit, uint32_t cluster, vec3 corner,
                         float cell, Error *err)
{
    const Instance *instance = exhibit->instance;
    const uint32_t count = cluster_splat_count(exhibit->model->clusters[cluster]);
    const bool is_speck = cluster == 0 && count == 1;
    Splat splats[CLUSTER_SPLATS];
    model_decode(splats, exhibit->model, cluster);
    for (const Splat *splat = splats; splat < splats + count; splat++) {
        const vec3 across = axes_project(instance->to_model, normal_unpack(splat->normal));
        Flake flake = {
            .at = scale3(sub3(transform_apply(instance->to_world, splat->position), corner),
                         1 / cell),
            .normal = normalize(scale3(across, instance->stretch)),
            .radius = minf(shape_radius(splat->shape) * instance->voxel * instance->stretch / cell,
                           SHELL_SIDE_LIMIT),
        };
        paint_flake(&flake, splat->material, instance, bench->linear);
        drop(bench, &flake, err);
        flake.normal = scale3(flake.normal, -1);
        if (is_speck || splat->shape & SPLAT_TWO_SIDED)
            drop(bench, &flake, err);
    }
}

/* A level flake that fills a cell, as two at its opposite corners. */
static void drop_level(Workbench *bench, const Flake *flake, int x, float height, int z, Error *err)
{
    const int y = (int)height;
    Heap *heap = heap_for(bench, head_of(bench, x, y, z), kind_of(flake), err);
    for (int i = 0; heap && i < 2; i++)
        heap_add(heap, flake, vec3((float)i, height - (float)y, (float)i));
}

static bool holds_height(const Workbench *bench, float height)
{
    return height >= 0 && height < (float)bench->size[1];
}

static void drop_ground(Workbench *bench, float height, vec3 colour, Error *err)
{
    const Flake flake = {.normal = {0, 1, 0}, .radius = 1, .opacity = 1, .albedo = colour};
    for (int z = 0; z < bench->size[2] && holds_height(bench, height); z++)
        for (int x = 0; x < bench->size[0]; x++)
            drop_level(bench, &flake, x, height, z, err);
}

static void drop_pool(Workbench *bench, const Pool *pool, vec3 corner, float cell, Error *err)
{
    const float height = (pool->box.min.y - corner.y) / cell;
    Flake flake = {.radius = 1, .glow = scale3(pool->glow, 1 / POOL_OPACITY), .pool = pool};
    for (int z = 0; z < bench->size[2] && holds_height(bench, height); z++)
        for (int x = 0; x < bench->size[0]; x++) {
            const vec3 least = add3(corner, scale3(vec3((float)x, 0, (float)z), cell));
            flake.opacity = POOL_OPACITY * pool_cover(pool, least, cell);
            for (int side = -1; side <= 1 && flake.opacity > 0; side += 2) {
                flake.normal = vec3(0, (float)side, 0);
                drop_level(bench, &flake, x, height, z, err);
            }
        }
}

static uint32_t three_bytes(vec3 v)
{
    return quantise(v.x, 255) | quantise(v.y, 255) << 8 | quantise(v.z, 255) << 16;
}

static uint32_t corner_pack(vec3 corner)
{
    return three_bytes(scale3(add3(corner, all_three(FACET_MARGIN)), FACET_STEPS / 255));
}

/* Flakes that fill a square have a sixth of its area as their variance. Leaves and specks that have
 * too little area for their spread let light through. */
static Facet facet_of(const Heap *heap)
{
    const vec3 middle = scale3(heap->at, 1 / heap->area);
    const float spanned = 6 * (heap->squares / heap->area - dot(middle, middle));
    const float opacity = heap->opacity / maxf(heap->area, minf(spanned, 2));
    const Box box = box_grown(heap->discs, 0.5f / FACET_STEPS);
    Facet facet = {signed_bytes(normalize(scale3(heap->normal, 1 / heap->area)))
                       | quantise(opacity, 255) << 24,
                   corner_pack(box.min), corner_pack(box.max), 0};
    facet.offset = dot(facet_normal(facet), middle);
    return facet;
}

/* It stands at the middle of the splats' centres within the cell, moved onto their plane. */
static Surfel surfel_of(const Heap *heap, vec3 cell, const ShellGrid *grid)
{
    const float share = 1 / heap->area;
    const vec3 normal = normalize(scale3(heap->normal, share));
    const vec3 low = min3(max3(heap->centres.min, all_three(0)), all_three(1)),
               high = min3(max3(heap->centres.max, all_three(0)), all_three(1));
    const vec3 middle = scale3(add3(low, high), 0.5f);
    const vec3 at =
        add3(middle, scale3(normal, dot(sub3(scale3(heap->at, share), middle), normal)));
    return (Surfel){
        add3(grid->corner, scale3(add3(cell, at), grid->cell)),
        normal_pack(normal),
        rgb9e5_pack(scale3(heap->albedo, share)),
        rgb9e5_pack(scale3(heap->glow, share)),
        three_bytes(sub3(high, middle)),
        (heap->unlit > 0 && heap->kind < FACINGS) || heap->kind >= POOL_KINDS ? SURFEL_UNLIT : 0};
}

static void finish_cell(ShellParts *parts, const Workbench *bench, uint32_t head, vec3 cell,
                        const ShellGrid *grid)
{
    const size_t first = parts->facet_count;
    for (uint32_t i = head; i > 0; i = bench->heaps[i].next) {
        parts->facets[parts->facet_count] = facet_of(&bench->heaps[i]);
        parts->surfels[parts->facet_count++] = surfel_of(&bench->heaps[i], cell, grid);
    }
    for (size_t i = first; i < parts->facet_count; i++)
        for (size_t k = first; k < parts->facet_count; k++)
            if (absf(dot(facet_normal(parts->facets[i]), facet_normal(parts->facets[k]))) < 0.5f)
                parts->surfels[i].flags |= SURFEL_PARTED;
    parts->cells[parts->cell_count++] =
        (uint32_t)(first << CELL_COUNT_BITS | (parts->facet_count - first));
}

/* Leaves its heads clear for the next tile. */
static void finish_brick(Tile *tile, Shell *shell, Workbench *bench, int left, int bottom, int back)
{
    const int *corner = tile->corner;
    const size_t brick = shell_brick(shell, corner[0] + left, corner[1] + bottom, corner[2] + back);
    shell->firsts[brick] = (uint32_t)tile->parts.cell_count;
    for (int bit = 0; bit < 64; bit++) {
        const int x = left + bit % 4, y = bottom + bit / 4 % 4, z = back + bit / 16;
        uint32_t *head = head_of(bench, x, y, z);
        if (*head == 0)
            continue;
        finish_cell(&tile->parts, bench, *head,
                    vec3((float)(corner[0] + x), (float)(corner[1] + y), (float)(corner[2] + z)),
                    &shell->grid);
        shell->bricks[brick] |= (uint64_t)1 << bit;
        *head = 0;
    }
}

bool tile_build(Tile *tile, Shell *shell, Workbench *bench, const ShellRequest *request, Error *err)
{
    const float cell = shell->grid.cell;
    const vec3 corner = add3(
        shell->grid.corner,
        scale3(vec3((float)tile->corner[0], (float)tile->corner[1], (float)tile->corner[2]), cell));
    bench->heap_count = bench->cell_count = 0;
    for (int axis = 0; axis < 3; axis++)
        bench->size[axis] = LESSER(shell->size[axis] - tile->corner[axis], TILE_CELLS);
    for (const Portion *p = tile->portions; p < tile->portions + tile->portion_count; p++)
        drop_cluster(bench, &request->exhibits[p->exhibit], p->cluster, corner, cell, err);
    if (request->has_ground)
        drop_ground(bench, (request->ground - corner.y) / cell, request->ground_colour, err);
    for (size_t i = 0; i < request->pools.count; i++)
        drop_pool(bench, &request->pools.at[i], corner, cell, err);
    if (bench->heap_count == 0)
        return !err->failed;

    tile->parts = (ShellParts){memory_array(bench->cell_count, sizeof(uint32_t), err),
                               memory_array(bench->heap_count, sizeof(Facet), err),
                               .surfels = memory_array(bench->heap_count, sizeof(Surfel), err)};
    if (err->failed)
        return false;
    for (int z = 0; z < bench->size[2]; z += 4)
        for (int y = 0; y < bench->size[1]; y += 4)
            for (int x = 0; x < bench->size[0]; x += 4)
                finish_brick(tile, shell, bench, x, y, z);
    return true;
}
