/* STL, as text or binary. */
#include "base/memory.h"
#include "formats/fair_copy.h"

enum {
    TITLE_BYTES = 80,
    HEAD_BYTES = 84,
    FACET_BYTES = 50, /* a normal, three corners, and two bytes that may be a colour */
    TELLING_FACETS = 16,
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
    FairCopy text = {.rest = span_after_mark(span_of(start)), .err = &(Error){0}};
    Span keyword, line;
    return fair_next(&text, &keyword, &line) && span_is(keyword, "solid");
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

/* In Materialise's files, unlike others and assimp, a set top bit means that a facet has no colour
 * of its own. Those that leave the bytes zero mean none either. */
static void mend_colours(uint8_t *bytes, size_t count)
{
    if (!memmem(bytes, TITLE_BYTES, "COLOR=", strlen("COLOR=")))
        return;
    for (size_t i = 1; i <= count; i++) {
        uint8_t *colour = bytes + HEAD_BYTES + i * FACET_BYTES - 2;
        colour[1] ^= colour[0] || colour[1] ? 0x80 : 0;
    }
}

static bool read_binary(Soup *soup, Input *in, Bytes bytes, Error *err)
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
    mend_colours(in->buffer + in->start, count);
    return count == 0 || assimp_read(soup, &(Foreign){FOREIGN_STL, .bytes = bytes}, err);
}

/* Where a text has got to. */
typedef struct Place {
    bool in_solid, in_facet;
    int corners;
    size_t facets;
} Place;

static bool copy_line(FairCopy *copy, Place *place, Span keyword, Span line)
{
    Numbers numbers;
    if (place->in_facet && span_is(keyword, "vertex")) {
        if (!fair_numbers(&numbers, copy, line, 3))
            return false;
        place->corners++;
        fair_shift(&numbers, copy);
        numbers.count = 3;
        return fair_put_numbers(copy, "vertex", &numbers);
    }
    if (place->in_facet && span_is(keyword, "endfacet")) {
        place->in_facet = false;
        return place->corners == 3 || fair_refuse(copy, "a facet has other than three vertices");
    }
    if (!place->in_facet && span_is(keyword, "facet")) {
        *place = (Place){true, true, 0, place->facets + 1};
        return fair_put_text(copy, "facet normal 0 0 0\n");
    }
    if (!place->in_facet
        && (span_is(keyword, "solid") || span_is(keyword, "endsolid") || span_is(keyword, "end"))) {
        place->in_solid = span_is(keyword, "solid");
        return true;
    }
    return span_is(keyword, "outer") || span_is(keyword, "endloop") || span_is(keyword, "color")
           || (!place->in_solid && *keyword.start < ' ' && *keyword.start >= 0)
           || fair_refuse(copy, "the line is out of place in an STL");
}

static bool read_text(Soup *soup, const Input *in, Bytes bytes, Error *err)
{
    FairCopy copy = {in->name, span_after_mark(span_of(bytes)), .err = err};
    Place place = {0};
    Span keyword, line;
    fair_choose_origin(&copy, "vertex");
    fair_put_text(&copy, "solid whole\n");
    while (fair_next(&copy, &keyword, &line))
        copy_line(&copy, &place, keyword, line);
    if (place.in_solid || place.facets == 0)
        fair_refuse(&copy, place.in_solid ? "it is cut short before endsolid" : "it has no faces");
    fair_put_text(&copy, "endsolid\n");
    return fair_hand_over(soup, &copy, (Foreign){.format = FOREIGN_STL});
}

bool stl_read(Soup *soup, Input *in, Error *err)
{
    Bytes bytes = {0};
    return input_peek(&bytes, in, SIZE_MAX, err)
           && (says_solid(bytes) && !is_binary(bytes) ? read_text(soup, in, bytes, err)
                                                      : read_binary(soup, in, bytes, err));
}
