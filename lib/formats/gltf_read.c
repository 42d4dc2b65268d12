/* glTF, as JSON or as GLB. assimp reads it, but passes over much that is wrong in a file, so that
 * is checked here first. */
#include "base/memory.h"
#include "formats/foreign.h"
#include "soup/assimp.h"

typedef struct GlbHead {
    char magic[4];
    uint32_t version, size;
} GlbHead;

enum { CHUNK_HEAD_BYTES = 8 /* its size, then its tag */ };

static bool is_glb(Bytes start)
{
    return start.size >= 4 && memcmp(start.data, "glTF", 4) == 0;
}

bool gltf_recognise(Bytes start)
{
    const char *text = span_after_mark(span_of(start)).start;
    return is_glb(start) || text[strspn(text, " \t\r\n")] == '{';
}

/* Checks that the chunks fill the file. */
static bool find_json(Bytes *json, Bytes glb, const char *name, Error *err)
{
    GlbHead head = {.size = sizeof head};
    memcpy(&head, glb.data, LESSER(glb.size, sizeof head));
    if (glb.size < GREATER(head.size, sizeof head))
        return fail(err, "%s: cut short at byte %zu of %u; copy or export it again", name, glb.size,
                    head.size);
    if (head.version != 2)
        return fail(err, "%s: it is of version %u; export it as glTF 2", name, head.version);
    *json = (Bytes){glb.data, 0};
    size_t at = sizeof head;
    for (uint32_t size = 0; at + CHUNK_HEAD_BYTES <= head.size; at += CHUNK_HEAD_BYTES + size) {
        memcpy(&size, glb.data + at, sizeof size);
        if (size > head.size - at - CHUNK_HEAD_BYTES)
            break;
        if (at == sizeof head)
            *json = (Bytes){glb.data + at + CHUNK_HEAD_BYTES, size};
    }
    return (json->size > 0 && at + CHUNK_HEAD_BYTES > head.size)
           || fail(err, "%s: the chunk at byte %zu does not fit the file; export it again", name,
                   at);
}

/* assimp would take no notice of these, and give the wrong shapes. */
static bool check_extensions(Bytes json, const char *name, Error *err)
{
    static const char *const unread[] = {"\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\"",
                                         "\"EXT_mesh_gpu_instancing\""};
    for (size_t i = 0; i < COUNT_OF(unread); i++)
        if (memmem(json.data, json.size, unread[i], strlen(unread[i])))
            return fail(err, "%s: it uses %s, which assimp cannot read; export it without that",
                        name, unread[i]);
    return memmem(json.data, json.size, "\"asset\"", strlen("\"asset\""))
           || fail(err, "%s: its JSON has no \"asset\", so it is not a whole glTF; export it again",
                   name);
}

/* Version 1 keeps its accessors in an object, and version 2 in an array. */
static bool check_version(Bytes json, const char *name, Error *err)
{
    static const char key[] = "\"accessors\"";
    const char *found = memmem(json.data, json.size, key, sizeof key - 1);
    const char *value = found ? found + sizeof key - 1 : "";
    return value[strspn(value, " \t\r\n:")] != '{'
           || fail(err, "%s: it is of version 1; export it as glTF 2", name);
}

bool gltf_read(Soup *soup, Input *in, Error *err)
{
    Bytes bytes = {0};
    if (!input_peek(&bytes, in, SIZE_MAX, err))
        return false;
    const Span text = span_after_mark(span_of(bytes));
    const Gltf gltf = {{(const uint8_t *)text.start, span_size(text)}, is_glb(bytes)};
    Bytes json = bytes;
    return (!is_glb(bytes) || find_json(&json, bytes, in->name, err))
           && check_version(json, in->name, err) && check_extensions(json, in->name, err)
           && assimp_read(soup, &gltf, err);
}
