/* The container of every stream, as impasto-stream(5) gives it: a head, then frames made of
 * tagged chunks, then an end mark. Writing is in writer.h and reading in reader.h. */
#pragma once

#include <stdint.h>

#include "base/shared.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structs are written as they lie");

#define STREAM_MAGIC "\x89IMPASTO"
#define TAG(a, b, c, d) \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

enum {
    STREAM_VERSION = 1,
    STREAM_MAGIC_SIZE = 8,
    STREAM_CHUNK_LIMIT = 64 << 20, /* bytes in one chunk, packed or not */
    STREAM_COMMANDS_LIMIT = 1 << 20,

    TAG_HEAD = TAG('H', 'E', 'A', 'D'),
    TAG_FRAME = TAG('F', 'R', 'A', 'M'),
    TAG_PART = TAG('P', 'A', 'R', 'T'), /* divides a frame */
    TAG_END = TAG('E', 'N', 'D', ' '),
};

/* One bit each, so that a reader can accept several. */
typedef enum StreamKind {
    STREAM_BRICKS = 1,
    STREAM_POINTS = 2,
    STREAM_CLUSTERS = 4,
    STREAM_MODEL = 8,
    STREAM_SCENE = 16,
    STREAM_FRAMES = 32,

    STREAM_SPLATS = STREAM_POINTS | STREAM_CLUSTERS | STREAM_MODEL,
    STREAM_GEOMETRY = STREAM_BRICKS | STREAM_SPLATS,
    STREAM_ANY = STREAM_GEOMETRY | STREAM_SCENE | STREAM_FRAMES,
} StreamKind;

typedef enum Codec { CODEC_NONE, CODEC_LZ4, CODEC_ZLIB } Codec;

/* Whether a scan is a site that stands on the ground, and which way up it was found. */
typedef enum SiteKind { SITE_NONE, SITE_UPRIGHT, SITE_Z_UP } SiteKind;

/* What else import found of a scan, for the automatic camera and lights. */
enum {
    TRAIT_LIT = 1,      /* its colours hold the light of the capture */
    TRAIT_SIDEWAYS = 2, /* it mostly faces along X */
    TRAITS_ALL = 3,
};

/* What holds for a whole stream. Only geometry has the members from `origin` on. */
typedef struct StreamHead {
    uint32_t kind;
    int32_t first, last; /* frames ascend within this range, and may skip numbers */
    float fps;
    double origin[3]; /* positions in the stream are floats about this point */
    double voxel;     /* the spacing of the finest splats, in the user's units */
    vec3 min, max;    /* about the origin: a box around the surface in every frame */
    uint32_t site;    /* a SiteKind, for the automatic camera */
    uint32_t traits;
} StreamHead;
ASSERT_SIZE(StreamHead, 80);

typedef struct ChunkHeader {
    uint32_t tag;
    uint32_t index;  /* counts from zero, so that a lost or moved chunk shows */
    uint32_t codec;  /* a Codec */
    uint32_t size;   /* of the payload */
    uint32_t stored; /* bytes that follow this header */
    uint32_t crc;    /* of those bytes, and then of the five words above */
} ChunkHeader;
ASSERT_SIZE(ChunkHeader, 24);

/* "points", "model" and so on; NULL unless `kind` is exactly one kind. */
const char *stream_kind_name(uint32_t kind);

/* Names a set of kinds, as in "points, clusters or model". */
void stream_list_kinds(char *out, size_t size, uint32_t kinds);

/* Whether its kind is known, its range is in order and its numbers are finite. */
bool stream_head_is_possible(const StreamHead *head);

/* The stages that turn one kind into any of the kinds `wanted`, such as "splat-cluster |
 * splat-vq"; empty if none do. Kind 0 stands for a sculpt's text. */
void stream_stages_between(char *out, size_t size, uint32_t kind, uint32_t wanted);
