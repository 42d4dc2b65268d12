/* Each Gaussian becomes a disc across its flattest axis, with its base colour and its opacity. */
#include <inttypes.h>

#include "base/memory.h"
#include "base/words.h"
#include "formats/gaussian.h"

/* Each list of properties is in the order of a Batch's columns. The last ones may be missing: a
 * flat Gaussian has two scales, and early compressed files give no range for colours. */
#define STANDARD_NAMES \
    "x|y|z|f_dc_0|f_dc_1|f_dc_2|opacity|rot_0|rot_1|rot_2|rot_3|scale_0|scale_1|scale_2"
enum { STANDARD_COLOUR = 3, STANDARD_OPACITY = 6, STANDARD_TURN, STANDARD_SCALE = 11 };

#define PACKED_NAMES "packed_position|packed_rotation|packed_scale|packed_color"
enum { PACKED_POSITION, PACKED_TURN, PACKED_SCALE, PACKED_COLOUR, PACKED_COUNT };

#define CHUNK_NAMES                                                            \
    "min_x|min_y|min_z|max_x|max_y|max_z|min_scale_x|min_scale_y|min_scale_z|" \
    "max_scale_x|max_scale_y|max_scale_z|min_r|min_g|min_b|max_r|max_g|max_b"
enum { CHUNK_POSITION = 0, CHUNK_SCALE = 6, CHUNK_COLOUR = 12, CHUNK_COUNT = 18 };
_Static_assert((int)CHUNK_COUNT <= BATCH_COLUMNS, "a batch holds a chunk's row");

enum { CHUNK_SPLATS = 256 };

typedef struct Gaussian {
    double position[3];
    float colour[3], opacity; /* from 0 to 1 */
    float scale[3];           /* logarithms of the standard deviations */
    Quaternion turn;
} Gaussian;

/* The ranges that a run of compressed Gaussians span: three least values, then three greatest. */
typedef struct Chunk {
    float bounds[CHUNK_COUNT];
} Chunk;

typedef struct Reader {
    Cloud *cloud;
    bool is_packed, has_depth, has_colour_range;
    Chunk *chunks;
    size_t chunk_capacity;
} Reader;

static Gaussian standard_at(const Batch *batch, size_t row, bool has_depth)
{
    const double(*columns)[BATCH_ROWS] = batch->columns,
          (*turn)[BATCH_ROWS] = columns + STANDARD_TURN;
    Gaussian g = {
        .opacity = 1 / (1 + expf(-(float)columns[STANDARD_OPACITY][row])),
        .turn = {(float)turn[0][row],
                 {(float)turn[1][row], (float)turn[2][row], (float)turn[3][row]}},
    };
    for (int k = 0; k < 3; k++) {
        g.position[k] = columns[k][row];
        g.colour[k] = 0.5f + GAUSSIAN_HARMONIC * (float)columns[STANDARD_COLOUR + k][row];
        g.scale[k] = k < 2 || has_depth ? (float)columns[STANDARD_SCALE + k][row] : -INFINITY;
    }
    return g;
}

static float fraction(uint32_t word, uint32_t shift, uint32_t width)
{
    return (float)bits_of(word, shift, width) / (float)((1u << width) - 1);
}

/* Two bits say which part is left out; it is the largest, and positive. */
static Quaternion unpack_turn(uint32_t word)
{
    float parts[4], rest = 1;
    for (uint32_t k = 0, shift = 30; k < 4; k++) {
        if (k != word >> 30) {
            parts[k] = (fraction(word, shift -= 10, 10) - 0.5f) * (float)M_SQRT2;
            rest -= parts[k] * parts[k];
        }
    }
    parts[word >> 30] = sqrtf(maxf(rest, 0));
    return (Quaternion){parts[0], {parts[1], parts[2], parts[3]}};
}

static Gaussian packed_at(const Batch *batch, size_t row, const Chunk *chunk)
{
    static const uint32_t shifts[3] = {21, 11, 0}, widths[3] = {11, 10, 11};
    uint32_t words[PACKED_COUNT];
    for (int k = 0; k < PACKED_COUNT; k++)
        words[k] = (uint32_t)(int64_t)batch->columns[k][row];
    Gaussian g = {.opacity = byte_fraction(words[PACKED_COLOUR], 0),
                  .turn = unpack_turn(words[PACKED_TURN])};
    for (uint32_t k = 0; k < 3; k++) {
        const float *low = chunk->bounds + k, *high = low + 3;
        g.position[k] = mixf(low[CHUNK_POSITION], high[CHUNK_POSITION],
                             fraction(words[PACKED_POSITION], shifts[k], widths[k]));
        g.scale[k] = mixf(low[CHUNK_SCALE], high[CHUNK_SCALE],
                          fraction(words[PACKED_SCALE], shifts[k], widths[k]));
        g.colour[k] =
            mixf(low[CHUNK_COLOUR], high[CHUNK_COLOUR], byte_fraction(words[PACKED_COLOUR], 3 - k));
    }
    return g;
}

/* Where a rotation takes an axis; not of unit length. */
static vec3 turned_axis(Quaternion q, int axis)
{
    const vec3 a = vec3(axis == 0, axis == 1, axis == 2);
    return add3(add3(scale3(a, q.w * q.w - dot(q.v, q.v)), scale3(q.v, 2 * dot(q.v, a))),
                scale3(cross(q.v, a), 2 * q.w));
}

/* The disc has the area of the Gaussian's two wider axes. */
static void set_disc(Batch *batch, size_t row, const Gaussian *g)
{
    const float *scale = g->scale;
    const int flattest = scale[2] <= minf(scale[0], scale[1]) ? 2 : scale[1] <= scale[0];
    const vec3 normal = turned_axis(g->turn, flattest);
    const float normals[3] = {normal.x, normal.y, normal.z};
    double(*columns)[BATCH_ROWS] = batch->columns;
    for (int k = 0; k < 3; k++) {
        columns[FIELD_X + k][row] = g->position[k];
        columns[FIELD_NX + k][row] = normals[k];
        columns[FIELD_RED + k][row] = quantise(g->colour[k], 255);
    }
    columns[FIELD_ALPHA][row] = quantise(g->opacity, 255);
    columns[FIELD_RADIUS][row] =
        GAUSSIAN_RADIUS * expf((scale[(flattest + 1) % 3] + scale[(flattest + 2) % 3]) / 2);
}

static bool resize_gaussians(void *target, size_t rows, Error *err)
{
    return cloud_resize(((Reader *)target)->cloud, rows, err);
}

static void put_gaussians(void *target, size_t first, Batch *batch)
{
    const Reader *reader = target;
    for (size_t row = 0; row < batch->count; row++) {
        const Gaussian g =
            reader->is_packed ? packed_at(batch, row, &reader->chunks[(first + row) / CHUNK_SPLATS])
                              : standard_at(batch, row, reader->has_depth);
        set_disc(batch, row, &g);
    }
    cloud_put(reader->cloud, first, batch);
}

static bool resize_chunks(void *target, size_t rows, Error *err)
{
    Reader *reader = target;
    return RESERVE(reader->chunks, reader->chunk_capacity, rows, err);
}

static void put_chunks(void *target, size_t first, Batch *batch)
{
    const Reader *reader = target;
    for (size_t row = 0; row < batch->count; row++)
        for (int k = 0; k < CHUNK_COUNT; k++)
            reader->chunks[first + row].bounds[k] = k < CHUNK_COLOUR || reader->has_colour_range
                                                        ? (float)batch->columns[k][row]
                                                        : (float)(k >= CHUNK_COLOUR + 3);
}

/* Gives each named property its column. All of the first `needed` must be there; `*has_all` says
 * whether the rest are too. */
static bool assign_columns(bool *has_all, PlyElement *element, const char *names, int needed,
                           const Ply *ply, Error *err)
{
    uint32_t found = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        PlyProperty *property = &element->properties[i];
        if (!property->length_type.size)
            property->column = words_find(names, property->name);
        found |= property->column == PLY_UNUSED ? 0 : 1u << property->column;
    }
    const int missing = __builtin_ctz(~found);
    int size = 0;
    const char *name = words_at(&size, names, missing);
    *has_all = size == 0;
    return missing >= needed
           || fail(err, "%s: the Gaussians' %s has no property %.*s; export the file again",
                   ply->in->name, element->name, size, name);
}

static bool plan_packed(Reader *reader, Ply *ply, PlyElement *points, Error *err)
{
    PlyElement *chunks = ply->elements;
    while (chunks < points && words_find("chunk", chunks->name) < 0)
        chunks++;
    const uint64_t needed = DIVIDE_UP(points->count, CHUNK_SPLATS);
    if (chunks == points || chunks->count != needed)
        return fail(err,
                    "%s: its %" PRIu64 " compressed Gaussians need 'element chunk %" PRIu64
                    "' before them; export the file again",
                    ply->in->name, points->count, needed);
    chunks->sink = (Sink){reader, resize_chunks, put_chunks};
    if (!assign_columns(&reader->has_colour_range, chunks, CHUNK_NAMES, CHUNK_COLOUR, ply, err)
        || !assign_columns(&reader->is_packed, points, PACKED_NAMES, PACKED_COUNT, ply, err))
        return false;
    for (const PlyProperty *p = points->properties; p < points->properties + points->property_count;
         p++)
        if (p->column != PLY_UNUSED && (p->type.is_real || p->type.size != sizeof(uint32_t)))
            return fail(err, "%s: %s is not a uint; export the file again", ply->in->name, p->name);
    return true;
}

bool gaussians_recognise(const PlyElement *points)
{
    return ply_find_property(points, "f_dc_0|packed_position");
}

bool gaussians_read(Cloud *cloud, Ply *ply, PlyElement *points, Error *err)
{
    cloud->up = UP_MINUS_Y;
    cloud->is_fitted = true;
    for (Field field = FIELD_X; field <= FIELD_ALPHA; field++)
        cloud->storage[field] = field < FIELD_RED ? STORAGE_FLOAT : STORAGE_BYTE;
    cloud->storage[FIELD_RADIUS] = STORAGE_FLOAT;
    for (Field field = FIELD_X; field <= FIELD_Z; field++) {
        const PlyProperty *property = ply_find_property(points, (char[]){"xyz"[field], 0});
        if (property)
            cloud->storage[field] = ply_storage(ply, property);
    }

    Reader reader = {.cloud = cloud};
    points->sink = (Sink){&reader, resize_gaussians, put_gaussians};
    const bool ok = (ply_find_property(points, "packed_position")
                         ? plan_packed(&reader, ply, points, err)
                         : assign_columns(&reader.has_depth, points, STANDARD_NAMES,
                                          STANDARD_SCALE + 2, ply, err))
                    && ply_take_elements(ply, err);
    free(reader.chunks);
    return ok;
}
