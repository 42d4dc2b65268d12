/* From triangles to the sheets of a tile's voxels. */
#include "soup/tile.h"

static const float SAME_SHEET = 0.8f;   /* the least cosine between two faces of one sheet */
static const float SAME_LAYER = 0.004f; /* voxels; what is left of a tie after rounding */
static const double SLACK = 1e-6;       /* so that no point falls between two triangles or voxels */

/* One splat to a square voxel covers a plane, and those within this of it are that many. The rest
 * are kept only near a triangle's edge, where the plane may end. */
static const double SLAB = 0.51;

/* A facet on its way through a tile. */
typedef struct Visit {
    Tile *tile;
    Facet facet;
    uint32_t number;
    vec3 face;
    Point edges[3];    /* each from the corner of its number to the next */
    double scales[3];  /* one over their squared lengths */
    double heights[3]; /* of the opposite corners above them */
    double reaches[3]; /* along each axis, from a hit to its voxel's centre */
    bool is_tiny, needs_look;
    Look middle; /* of a tiny one, for which it stands throughout */
} Visit;

/* Of two hits of one sheet, whether the later is the better. Of layers, that is the outer one,
 * and where they coincide, the later. */
static bool beats(const Hit *later, const Hit *earlier)
{
    if (dot(later->face, earlier->face) > PARALLEL && (later->is_foot || earlier->is_foot))
        return later->is_foot
               && (!earlier->is_foot
                   || dot(sub3(later->offset, earlier->offset), later->face) > -SAME_LAYER);
    if (later->is_owned != earlier->is_owned)
        return later->is_owned;
    return dot(later->offset, later->offset) < dot(earlier->offset, earlier->offset);
}

/* Whether a hit beats all that are off an edge of this face, and at least this far away. */
static inline bool outdoes_edges(const Hit *hit, vec3 face, double squared_distance)
{
    return (hit->is_owned && dot(hit->offset, hit->offset) <= squared_distance)
           || (hit->is_foot && dot(hit->face, face) > PARALLEL);
}

static bool are_layers(const Hit *a, const Hit *b, bool one_copy)
{
    return a->is_foot && b->is_foot && dot(a->face, b->face) > PARALLEL
           && (!one_copy || absf(dot(sub3(a->offset, b->offset), a->face)) > SAME_LAYER);
}

/* The voxel's sheet that faces most as this does; NULL if it deserves a new one. */
static inline Sheet *sheet_facing(Tile *tile, size_t voxel, vec3 face)
{
    Sheet *best = NULL;
    float best_cosine = -2;
    int count = 0;
    for (uint16_t i = tile->firsts[voxel]; i; i = tile->sheets[i].next, count++) {
        const float cosine = dot(tile->sheets[i].top.face, face);
        if (cosine > best_cosine) {
            best = &tile->sheets[i];
            best_cosine = cosine;
        }
    }
    return best_cosine >= SAME_SHEET || count == VOXEL_SHEETS ? best : NULL;
}

static void keep_under(Sheet *sheet, const Hit *hit)
{
    if (!sheet->has_under || beats(hit, &sheet->under))
        sheet->under = *hit;
    sheet->has_under = true;
}

static void offer(const Visit *visit, size_t voxel, Sheet *sheet, Hit *hit, double u, double v)
{
    Tile *tile = visit->tile;
    const Placed *copy = visit->facet.copy;
    const bool wins = !sheet || beats(hit, &sheet->top);
    const bool is_layer =
        sheet && tile->layout->has_sheer && are_layers(hit, &sheet->top, sheet->copy == copy);
    if (!wins && !is_layer)
        return;
    if (hit->is_owned || visit->needs_look) {
        hit->look = visit->is_tiny ? visit->middle : facet_look(&visit->facet, (float)u, (float)v);
        if (hit->look.opacity == 0)
            return;
    }
    if (is_layer)
        keep_under(sheet, wins ? &sheet->top : hit);
    if (!sheet) {
        sheet = &tile->sheets[++tile->last_sheet];
        sheet->next = tile->firsts[voxel];
        sheet->has_under = false;
        sheet->copy = NULL;
        tile->firsts[voxel] = tile->last_sheet;
    }
    if (wins) {
        sheet->top = *hit;
        sheet->area = sheet->copy == copy ? sheet->area : 0;
        sheet->copy = copy;
    }
}

/* The way from a point that lies off the facet to the nearest point of its edges. `clear` is its
 * distance inside each of them. */
static inline Point to_edges(const Visit *visit, Point p, const double clear[3])
{
    Point best = {2, 2, 2};
    UNROLL
    for (int i = 0; i < 3; i++) {
        if (clear[i] >= 0)
            continue;
        const Point from = point_sub(visit->facet.corners[i], p);
        const double t = -point_dot(from, visit->edges[i]) * visit->scales[i];
        const Point way = point_add(from, point_scale(visit->edges[i], LESSER(GREATER(t, 0), 1)));
        best = point_dot(way, way) < point_dot(best, best) ? way : best;
    }
    return best;
}

static inline __attribute__((always_inline)) void visit_voxel(const Visit *visit, size_t voxel,
                                                              Point centre)
{
    const Facet *facet = &visit->facet;
    Point from = point_sub(centre, facet->corners[0]);
    const double u = point_dot(from, facet->to_u), v = point_dot(from, facet->to_v);
    const double clear[3] = {v * visit->heights[0], (1 - u - v) * visit->heights[1],
                             u * visit->heights[2]};
    const double least = LESSER(clear[0], LESSER(clear[1], clear[2]));
    if (least < -SPLAT_RADIUS)
        return;
    const bool is_foot = least >= -SLACK;
    Sheet *sheet = sheet_facing(visit->tile, voxel, visit->face);
    const double height = point_dot(from, facet->normal);
    if (!is_foot && sheet
        && outdoes_edges(&sheet->top, visit->face, height * height + least * least))
        return;

    const Point way =
        is_foot ? point_scale(facet->normal, -height) : to_edges(visit, centre, clear);
    const double reach = GREATER(fabs(way.x), GREATER(fabs(way.y), fabs(way.z)));
    if (reach > (is_foot ? FACET_REACH : 0.5 + SLACK))
        return;
    Hit hit;
    hit.offset = point_narrow(way);
    hit.face = visit->face;
    hit.triangle = visit->number;
    hit.is_foot = is_foot;
    hit.is_owned = reach <= 0.5 + SLACK && (fabs(height) < SLAB || least < 2 * SPLAT_RADIUS);
    from = point_add(from, way);
    offer(visit, voxel, sheet, &hit, point_dot(from, facet->to_u), point_dot(from, facet->to_v));
}

/* The first and last of the tile's voxels on an axis whose centres are within reach of a range. */
static inline void voxels_near(int32_t out[2], const double range[2], const Visit *visit, int axis)
{
    const double start = visit->tile->cube.corner[axis] + 0.5, reach = visit->reaches[axis];
    const double low = range[0] - reach - start, high = range[1] + reach - start;
    out[0] = (int32_t)(LESSER(GREATER(low, -0.5), TILE_VOXELS) + 1);
    out[1] = (int32_t)(LESSER(GREATER(high, -1), TILE_VOXELS - 1) + 1) - 1;
}

/* The range on one axis of the part of a facet that is within reach of `middle` on another. */
static void range_in_row(double range[2], const Visit *visit, int along, int across, double middle)
{
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const Point start = visit->facet.corners[i], edge = visit->edges[i];
        const double gap = middle - point_along(start, across), rise = point_along(edge, across);
        const double scale = fabs(rise) > 1e-30 ? 1 / rise : 1e30;
        const double one = (gap - FACET_REACH) * scale, other = (gap + FACET_REACH) * scale;
        const double ends[2] = {GREATER(LESSER(one, other), 0), LESSER(GREATER(one, other), 1)};
        for (int end = 0; end < 2 && ends[0] <= ends[1]; end++) {
            const double x = point_along(start, along) + point_along(edge, along) * ends[end];
            range[0] = LESSER(range[0], x);
            range[1] = GREATER(range[1], x);
        }
    }
}

/* Goes over the columns of voxels along axis `z` that the facet comes near. It is inlined for each
 * such axis. */
static inline __attribute__((always_inline)) void scan(Visit *visit, int z)
{
    static const size_t strides[3] = {1, TILE_VOXELS, TILE_VOXELS * TILE_VOXELS};
    const Facet *facet = &visit->facet;
    const Cube *cube = &visit->tile->cube;
    const int x = (z + 1) % 3, y = (z + 2) % 3;
    const double steep = 1 / point_along(facet->normal, z);
    int32_t box[3][2];
    double range[2], centre[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double lean = fabs(point_along(facet->normal, axis) * steep);
        visit->reaches[axis] = GREATER(FACET_REACH * lean, 0.5 + SLACK);
        facet_range(range, facet, axis);
        voxels_near(box[axis], range, visit, axis);
    }
    const double level = point_dot(facet->normal, facet->corners[0]) * steep;
    const double slope_x = point_along(facet->normal, x) * steep;
    const double slope_y = point_along(facet->normal, y) * steep;
    const double spread = FACET_REACH * (steep * steep - 1);

    for (int32_t j = box[y][0]; j <= box[y][1]; j++) {
        int32_t row[2] = {box[x][0], box[x][1]}, column[2];
        centre[y] = cube->corner[y] + j + 0.5;
        if (row[1] - row[0] > 3) {
            range_in_row(range, visit, x, y, centre[y]);
            voxels_near(row, range, visit, x);
        }
        for (int32_t i = row[0]; i <= row[1]; i++) {
            centre[x] = cube->corner[x] + i + 0.5;
            const double middle = level - slope_x * centre[x] - slope_y * centre[y];
            voxels_near(column, (double[]){middle - spread, middle + spread}, visit, z);
            for (int32_t k = GREATER(column[0], box[z][0]); k <= LESSER(column[1], box[z][1]);
                 k++) {
                centre[z] = cube->corner[z] + k + 0.5;
                visit_voxel(
                    visit, (size_t)i * strides[x] + (size_t)j * strides[y] + (size_t)k * strides[z],
                    (Point){centre[0], centre[1], centre[2]});
            }
        }
    }
}

/* A tiny facet adds to the mean look of the voxel that holds its middle. */
static void add_to_mean(const Visit *visit)
{
    const Facet *facet = &visit->facet;
    const Point sum = point_add(facet->corners[0], point_add(facet->corners[1], facet->corners[2]));
    size_t voxel = 0;
    if (!tile_find(&voxel, visit->tile, point_scale(sum, 1.0 / 3)))
        return;
    Sheet *sheet = sheet_facing(visit->tile, voxel, visit->face);
    if (!sheet || sheet->copy != facet->copy)
        return;
    if (sheet->area == 0)
        sheet->sum = (Look){0};
    sheet->area += (float)facet->area;
    for (size_t i = 0; i < COUNT_OF(sheet->sum.numbers); i++)
        sheet->sum.numbers[i] += visit->middle.numbers[i] * (float)facet->area;
}

static void visit_facet(Visit *visit)
{
    Facet *facet = &visit->facet;
    const Layout *layout = visit->tile->layout;
    facet_dress(facet, layout);
    visit->face = point_narrow(facet->normal);
    visit->is_tiny = facet->longest < 1;
    visit->needs_look = layout->has_sheer || facet->copy->shell->skin.alpha != ALPHA_IGNORED;
    if (visit->is_tiny) {
        visit->middle = facet_look(facet, 1.0f / 3, 1.0f / 3);
        if (visit->middle.opacity == 0)
            return;
    }
    UNROLL
    for (int i = 0; i < 3; i++) {
        visit->edges[i] = point_sub(facet->corners[(i + 1) % 3], facet->corners[i]);
        visit->scales[i] = 1 / point_dot(visit->edges[i], visit->edges[i]);
        visit->heights[i] = 2 * facet->area * sqrt(visit->scales[i]);
    }

    const vec3 face = visit->face;
    if (absf(face.x) >= maxf(absf(face.y), absf(face.z)))
        scan(visit, 0);
    else if (absf(face.y) >= absf(face.z))
        scan(visit, 1);
    else
        scan(visit, 2);
    if (visit->is_tiny)
        add_to_mean(visit);
}

void tile_gather(Tile *tile, Roll roll)
{
    Visit visit = {.tile = tile};
    for (size_t i = 0; i < roll.count; i++) {
        visit.number = roll.numbers[i];
        facet_fetch(&visit.facet, tile->layout, visit.number);
        if (facet_measure(&visit.facet))
            visit_facet(&visit);
    }
}
