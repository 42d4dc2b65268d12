#include "frame/frame.h"

#include "base/memory.h"

typedef enum Encoding {
    ENCODING_RGB9E5 = 1,
    ENCODING_FLOATS,
    ENCODING_SHARE,
    ENCODING_DEPTH,
    ENCODING_MOTION,
    ENCODING_APPROACH,
} Encoding;

static const size_t pixel_bytes[] = {
    [ENCODING_RGB9E5] = 4, [ENCODING_FLOATS] = 12, [ENCODING_SHARE] = 1,
    [ENCODING_DEPTH] = 2,  [ENCODING_MOTION] = 4,  [ENCODING_APPROACH] = 1,
};

static const struct {
    const char *name;
    uint32_t tag;
    Encoding encoding;
} planes[PLANE_COUNT] = {
    [PLANE_BACKDROP] = {"backdrop", TAG('B', 'A', 'C', 'K'), ENCODING_RGB9E5},
    [PLANE_COLOUR] = {"colour", TAG('C', 'O', 'L', 'R'), ENCODING_RGB9E5},
    [PLANE_ALPHA] = {"alpha", TAG('A', 'L', 'P', 'H'), ENCODING_SHARE},
    [PLANE_DEPTH] = {"depth", TAG('D', 'P', 'T', 'H'), ENCODING_DEPTH},
    [PLANE_MOTION] = {"motion", TAG('M', 'O', 'T', 'N'), ENCODING_MOTION},
    [PLANE_APPROACH] = {"approach", TAG('A', 'P', 'P', 'R'), ENCODING_APPROACH},
    [PLANE_WEIGHT] = {"weight", TAG('W', 'G', 'H', 'T'), ENCODING_SHARE},
};

typedef struct PlaneEntry {
    uint32_t tag; /* of the chunks that hold it */
    uint32_t encoding;
    ImageSize size;
} PlaneEntry;

/* The payload of a picture's first chunk, which ends after the last entry that is used. */
typedef struct Listing {
    PictureHeader header;
    PlaneEntry entries[PLANE_COUNT];
} Listing;

const char *plane_name(Plane plane)
{
    return planes[plane].name;
}

static PlaneEntry entry_for(const Picture *picture, Plane plane)
{
    const bool is_data = plane == PLANE_COLOUR && picture->header.pass != PASS_BEAUTY;
    return (PlaneEntry){planes[plane].tag, is_data ? ENCODING_FLOATS : planes[plane].encoding,
                        plane == PLANE_BACKDROP ? picture->backdrop : picture_size(picture)};
}

void picture_add_planes(Picture *picture, PlaneChoice choice)
{
    const bool still = picture->header.flags & PICTURE_STILL;
    const bool left_out[PLANE_COUNT] = {
        [PLANE_BACKDROP] = still && !choice.backdrop,
        [PLANE_MOTION] = still,
        [PLANE_APPROACH] = still,
        [PLANE_WEIGHT] = still || !choice.weight,
    };
    if (picture->header.pass != PASS_BEAUTY)
        picture->backdrop = (ImageSize){0};

    picture->size = 0;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        const PlaneEntry entry = entry_for(picture, plane);
        const size_t size =
            pixel_bytes[entry.encoding] * plane_pitch(entry.size.width) * entry.size.height;
        picture->offsets[plane] = picture->size;
        picture->sizes[plane] = left_out[plane] ? 0 : size;
        if (!left_out[plane] || plane == PLANE_BACKDROP)
            picture->size += DIVIDE_UP(size, 16) * 16;
    }
}

/* Returns the listing's size in the stream. */
static size_t list_planes(Listing *listing, const Picture *picture)
{
    size_t count = 0;
    listing->header = picture->header;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (picture->sizes[plane])
            listing->entries[count++] = entry_for(picture, plane);
    return sizeof listing->header + count * sizeof(PlaneEntry);
}

bool picture_write(StreamWriter *writer, const Picture *picture, const void *bytes, Error *err)
{
    Listing listing;
    const size_t size = list_planes(&listing, picture);
    bool ok = stream_write(writer, TAG_PICTURE, &listing, size, err);
    for (Plane plane = 0; ok && plane < PLANE_COUNT; plane++)
        ok = stream_write_array(writer, planes[plane].tag,
                                (const uint8_t *)bytes + picture->offsets[plane],
                                picture->sizes[plane] / 4, 4, err);
    return ok;
}

static bool header_is_possible(const PictureHeader *header)
{
    return header->width > 0 && header->height > 0 && header->samples > 0
           && header->pass <= PASS_LOD && !(header->flags & ~(PICTURE_LEAD_IN | PICTURE_STILL | 0u))
           && isnormal(header->depth_scale) && header->depth_scale > 0;
}

static bool check_limits(const Picture *picture, const char *name, Error *err)
{
    const PictureHeader *header = &picture->header;
    if (GREATER(header->width, header->height) > PICTURE_SIDE_LIMIT
        || image_area(picture_size(picture)) > PICTURE_PIXEL_LIMIT)
        return fail(err, "%s: %ux%u passes the limit of %d pixels a side and %d in all", name,
                    header->width, header->height, PICTURE_SIDE_LIMIT, PICTURE_PIXEL_LIMIT);
    return header->history <= PICTURE_HISTORY_LIMIT
           || fail(err, "%s: a history of %u passes the limit of %d pictures", name,
                   header->history, PICTURE_HISTORY_LIMIT);
}

static bool is_alike(const PictureHeader *a, const PictureHeader *b)
{
    return a->width == b->width && a->height == b->height && a->pass == b->pass;
}

static bool history_is_there(const Picture *picture, const Picture *before)
{
    const uint32_t history = picture->header.history;
    return history >= picture->place
           && (history == 0
               || (history <= before->header.history + 1
                   && is_alike(&picture->header, &before->header)));
}

/* Lays the picture out by the listing's choices, and sees whether that gives the same listing. */
static bool take_planes(Picture *picture, const Listing *given, size_t size, const Picture *before)
{
    const size_t count = (size - sizeof given->header) / sizeof(PlaneEntry);
    const PlaneChoice choice = {given->entries[0].tag == planes[PLANE_BACKDROP].tag,
                                given->entries[count - 1].tag == planes[PLANE_WEIGHT].tag};
    if (choice.backdrop)
        picture->backdrop = given->entries[0].size;
    else if (is_alike(&picture->header, &before->header))
        picture->backdrop = before->backdrop;
    if (picture->header.pass == PASS_BEAUTY
        && (picture->backdrop.width - 1 >= picture->header.width
            || picture->backdrop.height - 1 >= picture->header.height))
        return false;

    Listing due;
    picture_add_planes(picture, choice);
    return list_planes(&due, picture) == size
           && memcmp(due.entries, given->entries, size - sizeof due.header) == 0;
}

bool picture_next(Picture *picture, StreamReader *reader, Error *err)
{
    const Picture before = *picture;
    const bool begun = before.size > 0 && before.frame == reader->frame;
    const bool is_due = !begun || before.header.flags & PICTURE_LEAD_IN;
    do {
        if (!stream_next_chunk(reader, err))
            return is_due && !err->failed
                   && stream_invalid(reader, "a frame without its picture", err);
    } while (reader->chunk.tag != TAG_PICTURE);

    const size_t size = reader->chunk.size;
    const void *payload = stream_load(reader, err);
    if (!payload)
        return false;
    Listing listing = {0};
    if (!is_due || size > sizeof listing || size < offsetof(Listing, entries[1]))
        return stream_invalid(reader, "a picture that is misplaced or of the wrong size", err);
    memcpy(&listing, payload, size);

    *picture = (Picture){
        .header = listing.header, .place = begun ? before.place + 1 : 0, .frame = reader->frame};
    return (header_is_possible(&picture->header)
            || stream_invalid(reader, "an impossible picture", err))
           && check_limits(picture, reader->input->name, err)
           && (history_is_there(picture, &before)
               || stream_invalid(reader, "a history that does not match its lead-in", err))
           && (take_planes(picture, &listing, size, &before)
               || stream_invalid(reader, "a picture with the wrong planes", err));
}

/* Adding one to an exponent of all ones carries into the sign's place. */
static bool are_finite(const uint32_t *words, size_t count, uint32_t exponents, uint32_t ones)
{
    uint32_t carries = 0;
#pragma omp simd reduction(| : carries)
    for (size_t i = 0; i < count; i++)
        carries |= (words[i] & exponents) + ones;
    return !(carries & ~exponents);
}

static bool plane_is_possible(const void *bytes, size_t size, Encoding encoding)
{
    if (encoding == ENCODING_FLOATS)
        return are_finite(bytes, size / 4, 0x7f800000, 0x00800000);
    return encoding != ENCODING_MOTION || are_finite(bytes, size / 4, 0x7c007c00, 0x04000400);
}

bool picture_read(void *bytes, const Picture *picture, StreamReader *reader, Error *err)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        const PlaneEntry entry = entry_for(picture, plane);
        uint8_t *start = (uint8_t *)bytes + picture->offsets[plane];
        if (!stream_expect_array(start, picture->sizes[plane], entry.tag, reader, err))
            return false;
        if (!plane_is_possible(start, picture->sizes[plane], entry.encoding))
            return stream_invalid(reader, "a number that is not finite", err);
    }
    return true;
}
