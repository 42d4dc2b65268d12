/* STL, as text or binary. */
#include "base/memory.h"
#include "formats/foreign.h"
#include "formats/mesh_text.h"
#include "splat/splat.h"

enum {
    TITLE_BYTES = 80,
    HEAD_BYTES = 84,
    FACET_BYTES = 50, /* a normal, three corners, and two bytes that may be a colour */
    TELLING_FACETS = 16,
    MANY_FACETS = 100000, /* that repay waking the threads */
    COLOUR_FLAG = 0x8000,
};

static uint32_t count_of(Bytes bytes)
{
    uint32_t count = 0;
    memcpy(&count, bytes.data + TITLE_BYTES, sizeof count);
    return count;
}

/* Text would make a count of 150 million or more. A binary title, too, may begin with "solid". */
static bool is_binary(Bytes start)
{
    return start.size >= HEAD_BYTES && start.data[HEAD_BYTES - 1] < '\t';
}

static bool says_solid(Bytes start)
{
    MeshText text = {.rest = span_after_mark(span_of(start)), .err = &(Error){0}};
    Span keyword, line;
    return mesh_text_next(&text, &keyword, &line) && span_is(keyword, "solid");
}

/* Its corners are of a size that things have. Its normal may be anything. */
static bool is_likely_facet(const uint8_t *bytes)
{
    vec3 v[4];
    memcpy(v, bytes, sizeof v);
    const float size = length(v[1]) + length(v[2]) + length(v[3]);
    return size > 1e-9f && size < 1e12f;
}

bool stl_recognise(Bytes start)
{
    if (start.size < HEAD_BYTES)
        return says_solid(start);
    const size_t held = (start.size - HEAD_BYTES) / FACET_BYTES,
                 seen = LESSER(held, TELLING_FACETS);
    size_t likely = 0;
    for (size_t i = 0; i < seen; i++)
        likely += is_likely_facet(start.data + HEAD_BYTES + i * FACET_BYTES);
    return says_solid(start) || (is_binary(start) && 2 * likely > seen)
           || start.size == HEAD_BYTES + (size_t)count_of(start) * FACET_BYTES;
}

/* Takes over an array of three corners for each facet. NULL on failure. */
static Shell *add_facets(Soup *soup, vec3 *corners, size_t count, Point origin, Error *err)
{
    Shell *shell = count <= SOUP_TRIANGLES_LIMIT || soup_refuse_size(soup, err)
                       ? soup_add_shell(soup, err)
                       : NULL;
    if (!shell) {
        free(corners);
        return NULL;
    }
    *shell = (Shell){corners,
                     .triangles = memory_array(count, sizeof *shell->triangles, err),
                     .vertex_count = 3 * count,
                     .triangle_count = count,
                     .triangle_capacity = count,
                     .skin = SKIN_GREY};
    if (!shell->triangles)
        return NULL;
    for (uint32_t i = 0; i < 3 * count; i++)
        shell->triangles[i / 3][i % 3] = i;
    Affine place = AFFINE_IDENTITY;
    place.at = origin;
    return soup_add_copy(soup, soup->shell_count - 1, &place, err) ? shell : NULL;
}

/* Five bits each of blue, green and red, if the flag is set; or else zero. Materialise has it all
 * the other way round, and its files that leave the bytes zero mean no colour either. */
static uint32_t facet_colour(const uint8_t *facet, bool is_materialise)
{
    const uint32_t word = facet[FACET_BYTES - 2] | (uint32_t)facet[FACET_BYTES - 1] << 8;
    if (word == 0 || (word >= COLOUR_FLAG) == is_materialise)
        return 0;
    const uint32_t red = is_materialise ? 0 : 10;
    const vec3 steps = vec3((float)bits_of(word, red, 5), (float)bits_of(word, 5, 5),
                            (float)bits_of(word, 10 - red, 5));
    return material_pack(scale3(steps, 1.0f / 31), 1, 0, 0, 0).colour;
}

/* If any facet has a colour, the others have that of Materialise's title, or else the usual grey.
 */
static bool pour_colours(Shell *shell, const uint8_t *bytes, Error *err)
{
    const uint8_t *key = memmem(bytes, TITLE_BYTES, "COLOR=", strlen("COLOR=")),
                  *facets = bytes + HEAD_BYTES;
    size_t plain = 0;
    while (plain < shell->triangle_count && !facet_colour(facets + plain * FACET_BYTES, key))
        plain++;
    if (plain == shell->triangle_count)
        return true;
    uint32_t usual = 0xffcccccc;
    if (key)
        memcpy(&usual, key + strlen("COLOR="), 3);
    shell->skin = SKIN_WHITE;
    shell->colours = memory_array(shell->vertex_count, sizeof *shell->colours, err);
    for (size_t i = 0; shell->colours && i < shell->vertex_count; i++) {
        const uint32_t own = facet_colour(facets + i / 3 * FACET_BYTES, key);
        shell->colours[i] = own ? own : usual;
    }
    return shell->colours;
}

static bool read_binary(Soup *soup, const Input *in, Bytes bytes, Error *err)
{
    const size_t count = count_of(bytes), held = (bytes.size - HEAD_BYTES) / FACET_BYTES;
    if (held < count)
        return fail(err,
                    "%s: cut short at byte %zu, with %zu of the %zu facets that its header "
                    "gives; export it again",
                    in->name, bytes.size, held, count);
    bytes.size = HEAD_BYTES + count * FACET_BYTES;
    if (held > count)
        return fail(err, "%s: more follows its %zu facets, at byte %zu; export it again", in->name,
                    count, bytes.size);
    vec3 *corners = memory_array(count, 3 * sizeof *corners, err);
    if (!corners)
        return false;
#pragma omp parallel for if (count > MANY_FACETS)
    for (size_t i = 0; i < count; i++)
        memcpy(corners + 3 * i, bytes.data + HEAD_BYTES + i * FACET_BYTES + sizeof(vec3),
               3 * sizeof *corners);
    Shell *shell = add_facets(soup, corners, count, (Point){0}, err);
    return shell && pour_colours(shell, bytes.data, err);
}

/* What a text has held so far. */
typedef struct Facets {
    vec3 *corners;
    size_t count, corner_count, capacity;
    bool in_solid, in_facet;
} Facets;

static bool read_line(Facets *facets, const MeshText *text, Span keyword, Span line)
{
    Numbers numbers;
    if (facets->in_facet && span_is(keyword, "vertex")) {
        if (!mesh_text_numbers(&numbers, text, line, 3)
            || !RESERVE(facets->corners, facets->capacity, facets->corner_count + 1, text->err))
            return false;
        facets->corners[facets->corner_count++] = mesh_text_position(text, &numbers);
        return true;
    }
    if (facets->in_facet && span_is(keyword, "endfacet")) {
        facets->in_facet = false;
        return facets->corner_count == 3 * ++facets->count
               || mesh_text_refuse(text, "a facet has other than three vertices");
    }
    if (!facets->in_facet && span_is(keyword, "facet")) {
        facets->in_solid = facets->in_facet = true;
        return true;
    }
    if (!facets->in_facet
        && (span_is(keyword, "solid") || span_is(keyword, "endsolid") || span_is(keyword, "end"))) {
        facets->in_solid = span_is(keyword, "solid");
        return true;
    }
    return span_is(keyword, "outer") || span_is(keyword, "endloop") || span_is(keyword, "color")
           || (!facets->in_solid && (uint8_t)*keyword.start < ' ')
           || mesh_text_refuse(text, "the line is out of place in an STL");
}

static bool read_text(Soup *soup, const Input *in, Bytes bytes, Error *err)
{
    MeshText text = {in->name, span_after_mark(span_of(bytes)), .err = err};
    Facets facets = {0};
    mesh_text_choose_origin(&text, "vertex");
    for (Span keyword, line; mesh_text_next(&text, &keyword, &line);)
        read_line(&facets, &text, keyword, line);
    if (facets.in_solid || facets.count == 0)
        mesh_text_refuse(&text,
                         facets.in_solid ? "it is cut short before endsolid" : "it has no faces");
    if (!err->failed)
        return add_facets(soup, facets.corners, facets.count, text.origin, err);
    free(facets.corners);
    return false;
}

bool stl_read(Soup *soup, Input *in, Error *err)
{
    Bytes bytes = {0};
    return input_peek(&bytes, in, SIZE_MAX, err)
           && (says_solid(bytes) && !is_binary(bytes) ? read_text(soup, in, bytes, err)
                                                      : read_binary(soup, in, bytes, err));
}
