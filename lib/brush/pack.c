/* From daubs to sheets: slopes, coarser levels, and the layout that shaders read. */
#include "base/memory.h"
#include "brush/daub.h"

_Static_assert(SHEET_POINTS == (4 * DAUBS - (DAUBS >> 2 * (SHEET_LEVELS - 1))) / 3, "the levels");

/* Paint fades out over this many points at the rim, so that no stroke shows its rectangle. */
static const float RIM = 2;
static const float STEEPEST = 2;

/* What is averaged from level to level. All but the cover are weighed by it. */
enum { COVER, SLOPE_U, SLOPE_V, TONE, DRAGGED, PARTS };

typedef struct Speck {
    float part[PARTS];
} Speck;

static Speck speck_at(const Daub *daubs, uint x, uint y, float aspect)
{
    const uint inside = LESSER(LESSER(x, SHEET_LENGTH - 1 - x), LESSER(y, SHEET_WIDTH - 1 - y));
    if (inside == 0)
        return (Speck){0};
    const Daub *d = &daubs[y * SHEET_LENGTH + x];
    const float along = (d[1].height - d[-1].height) * SHEET_LENGTH / (4 * aspect);
    const float across = (d[SHEET_LENGTH].height - (d - SHEET_LENGTH)->height) * SHEET_WIDTH / 4;
    const float c = clampf(d->cover, 0, 1) * minf((float)inside / RIM, 1);
    return (Speck){{c, c * clampf(along, -STEEPEST, STEEPEST),
                    c * clampf(across, -STEEPEST, STEEPEST), c * d->tone, c * d->dragged}};
}

/* In place. */
static void halve(Speck *specks, uint length, uint width)
{
    for (size_t y = 0; y < width / 2; y++) {
        for (size_t x = 0; x < length / 2; x++) {
            const Speck *above = &specks[2 * (y * length + x)], *below = above + length;
            Speck mean;
            for (int i = 0; i < PARTS; i++)
                mean.part[i] =
                    (above[0].part[i] + above[1].part[i] + below[0].part[i] + below[1].part[i]) / 4;
            specks[y * length / 2 + x] = mean;
        }
    }
}

static Relief relief_of(const Speck *speck)
{
    const float *part = speck->part;
    if (part[COVER] < 1e-4f)
        return (Relief){.tone = 128};
    const float whole = 1 / part[COVER];
    return (Relief){
        float_to_half(part[SLOPE_U] * whole) | float_to_half(part[SLOPE_V] * whole) << 16,
        quantise(part[TONE] * whole * 128 / 255, 255) | quantise(part[DRAGGED] * whole, 255) << 8};
}

static void pack_level(uint32_t *covers, Relief *reliefs, const Speck *specks, uint length,
                       uint width)
{
    for (uint y = 0, i = 0; y < width; y++) {
        for (uint x = 0; x < length; x++, i++) {
            covers[i] = 0;
            for (uint corner = 0; corner < 4; corner++) {
                const uint there =
                    LESSER(y + corner / 2, width - 1) * length + LESSER(x + corner % 2, length - 1);
                covers[i] |= quantise(specks[there].part[COVER], 255) << 8 * corner;
            }
            reliefs[i] = relief_of(&specks[i]);
        }
    }
}

static void pack_sheet(Brush *brush, size_t sheet, const Daub *daubs, Speck *specks)
{
    for (uint i = 0; i < DAUBS; i++)
        specks[i] = speck_at(daubs, i % SHEET_LENGTH, i / SHEET_LENGTH,
                             brush->hand.reach / brush->hand.width);
    for (uint level = 0; level < SHEET_LEVELS; level++) {
        const size_t start = sheet * SHEET_POINTS + sheet_level_start(level);
        pack_level(brush->covers + start, brush->reliefs + start, specks, SHEET_LENGTH >> level,
                   SHEET_WIDTH >> level);
        halve(specks, SHEET_LENGTH >> level, SHEET_WIDTH >> level);
    }
}

bool brush_pack(Brush *brush, const Daub *daubs, uint32_t sheet_count, Error *err)
{
    Speck *specks = memory_array((size_t)sheet_count * DAUBS, sizeof *specks, err);
    brush->sheet_count = sheet_count;
    brush->covers = memory_array((size_t)sheet_count * SHEET_POINTS, sizeof *brush->covers, err);
    brush->reliefs = memory_array((size_t)sheet_count * SHEET_POINTS, sizeof *brush->reliefs, err);
    if (specks && brush->covers && brush->reliefs) {
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < sheet_count; i++)
            pack_sheet(brush, i, daubs + i * DAUBS, specks + i * DAUBS);
    }
    free(specks);
    return !err->failed;
}

bool brush_refuse_blank(Error *err)
{
    return fail(err, "this brush is blank; give one that has some paint");
}

void brush_free(Brush *brush)
{
    free(brush->covers);
    free(brush->reliefs);
    free(brush->cells);
    free(brush->flecks);
    *brush = (Brush){0};
}
