/* The frames stream. A frame is any number of lead-in pictures, then the picture proper; a picture
 * is a header that lists its planes, then those planes, encoded as planes.h says.
 *
 * To write one, fill `header`, call picture_add_planes(), have a shader fill `size` bytes as
 * `offsets` says, and call picture_write(). To read:
 *
 *     while (stream_next_frame(reader, err))
 *         while (picture_next(&picture, reader, err))
 *             picture_read(bytes, &picture, reader, err);
 */
#pragma once

#include "frame/planes.h"
#include "image/image.h"
#include "stream/reader.h"
#include "stream/writer.h"

enum {
    TAG_PICTURE = TAG('P', 'I', 'C', 'T'),
    PICTURE_SIDE_LIMIT = 16384,
    PICTURE_PIXEL_LIMIT = 1 << 26,
    PICTURE_HISTORY_LIMIT = 255,
};

/* The words of --pass, in the order of the PASS_ numbers. */
#define PASS_NAMES "beauty|albedo|normal|depth|ao|lod"

typedef uint32_t Pass;

enum {
    /* It only serves as history. Every lead-in must be in the history of its frame's proper. */
    PICTURE_LEAD_IN = 1,
    /* Nothing at all changed since the picture before, or time stood still before this one. */
    PICTURE_STILL = 2,
};

typedef struct PictureHeader {
    uint32_t width, height;
    uint32_t samples; /* that each pixel is the mean of */
    uint32_t pass;    /* a Pass */
    /* The pictures just before this one in the stream that precede it in time, in one shot, and
     * may be blended with it. It is at most one more than the history of the picture before, so
     * lead-in counts up from zero. */
    uint32_t history;
    uint32_t flags;
    float depth_scale; /* a typical depth, which may change from picture to picture */
} PictureHeader;
ASSERT_SIZE(PictureHeader, 28);

/* In the order of the stream and of memory. What is seen is colour + (1 - alpha) * backdrop. */
typedef enum Plane {
    PLANE_BACKDROP, /* rgb9e5, of any size; beauty only; a STILL may leave it as it was */
    PLANE_COLOUR,   /* premultiplied; rgb9e5 for beauty, and three floats for other passes */
    PLANE_ALPHA,    /* a share */
    PLANE_DEPTH,    /* of one sample */
    PLANE_MOTION,   /* unless STILL */
    PLANE_APPROACH, /* unless STILL */
    PLANE_WEIGHT,   /* a share: the trust in history; left out where it would all be 1 */
    PLANE_COUNT,
} Plane;

typedef struct Picture {
    PictureHeader header;
    /* Of the backdrop that applies, whether this picture or an earlier one held it. */
    ImageSize backdrop;

    /* Each plane's place in one buffer, in bytes. Offsets are multiples of 16, and the size of a
     * plane that is left out is zero. A backdrop that is left out keeps its room. */
    size_t offsets[PLANE_COUNT], sizes[PLANE_COUNT];
    size_t size;

    uint32_t place; /* when reading: how many pictures of its frame came before it */
    int32_t frame;  /* when reading: that frame's number */
} Picture;

/* The planes that a picture need not have. */
typedef struct PlaneChoice {
    bool backdrop; /* false only for a STILL whose backdrop is that of the picture before */
    bool weight;
} PlaneChoice;

/* Lays out the planes that `header` and `backdrop` call for. Choices that the pass or the flags
 * rule out are ignored. */
void picture_add_planes(Picture *picture, PlaneChoice choice);

static inline ImageSize picture_size(const Picture *picture)
{
    return (ImageSize){picture->header.width, picture->header.height};
}

/* "colour", "alpha" and so on. */
const char *plane_name(Plane plane);

/* `bytes` holds picture->size bytes. */
bool picture_write(StreamWriter *writer, const Picture *picture, const void *bytes, Error *err);

/* Replaces `picture`, which is the stream's picture before or else zeroed, with the next one of the
 * frame, and checks it. False after the frame's picture proper, and on failure. */
bool picture_next(Picture *picture, StreamReader *reader, Error *err);

/* Reads and checks its planes, into picture->size bytes. A backdrop that was left out is not
 * written, so a buffer that held the picture before still holds it. */
bool picture_read(void *bytes, const Picture *picture, StreamReader *reader, Error *err);

/* Replaces `image` with what is seen in this one picture: linear, and opaque. */
bool picture_compose(Image *image, const Picture *picture, const void *bytes, Error *err);
