/* From assimp's materials to skins. */
#include <assimp/GltfMaterial.h>
#include <stdio.h>

#include "base/memory.h"
#include "soup/assimp_parts.h"

enum { GLTF_NEAREST = 9728 };

/* A material being read. The last three arguments of these functions are one AI_MATKEY. */
typedef struct Source {
    const struct aiMaterial *material;
    Reading *reading;
} Source;

/* Leaves the numbers as they are if the material lacks the key. */
static bool numbers(float *out, unsigned count, Source source, const char *key, unsigned type,
                    unsigned index)
{
    return source.reading->get_floats(source.material, key, type, index, out, &count)
           == aiReturn_SUCCESS;
}

static float number(float fallback, Source source, const char *key, unsigned type, unsigned index)
{
    numbers(&fallback, 1, source, key, type, index);
    return fallback;
}

static int integer(Source source, const char *key, unsigned type, unsigned index)
{
    int value = 0;
    source.reading->get_integers(source.material, key, type, index, &value, NULL);
    return value;
}

static bool string(struct aiString *out, Source source, const char *key, unsigned type,
                   unsigned index)
{
    *out->data = 0;
    source.reading->get_string(source.material, key, type, index, out);
    return *out->data;
}

static vec3 colour(Source source, const char *key, unsigned type, unsigned index)
{
    float c[3] = {0};
    numbers(c, 3, source, key, type, index);
    return vec3(c[0], c[1], c[2]);
}

static Wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

/* assimp has turned the second coordinate to run upwards, and has moved the offset of a
 * KHR_texture_transform to suit a turn about the picture's middle. That move is undone here. */
static void place_mapping(Mapping *mapping, Source source, unsigned type)
{
    float t[5] = {0, 0, 1, 1, 0}; /* an aiUVTransform */
    numbers(t, COUNT_OF(t), source, AI_MATKEY_UVTRANSFORM(type, 0));
    const float width = t[2], height = t[3], cosine = cosf(-t[4]), sine = sinf(-t[4]);
    const vec2 offset = {t[0] - width / 2 * (1 - cosine + sine),
                         height / 2 * (sine + cosine - 1) + 1 - height - t[1]};
    mapping->u = vec2(width * cosine, width * sine);
    mapping->v = vec2(-height * sine, height * cosine);
    mapping->at = vec2(offset.x + height * sine, 1 - offset.y - height * cosine);
}

static bool map(Mapping *mapping, Source source, unsigned type, BitmapUse use)
{
    Reading *reading = source.reading;
    struct aiString name;
    if (!string(&name, source, AI_MATKEY_TEXTURE(type, 0)))
        return true;
    mapping->uv_set = (uint32_t)integer(source, AI_MATKEY_UVWSRC(type, 0));
    mapping->sampler = (Sampler){
        {wrap_of(integer(source, AI_MATKEY_MAPPINGMODE_U(type, 0))),
         wrap_of(integer(source, AI_MATKEY_MAPPINGMODE_V(type, 0)))},
        integer(source, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0)) == GLTF_NEAREST,
    };
    place_mapping(mapping, source, type);

    const size_t inner = *name.data == '*' ? strtoul(name.data + 1, NULL, 10) : SIZE_MAX;
    if (inner >= reading->scene->mNumTextures)
        return soup_map_file(mapping, reading->soup, name.data, reading->soup->path, use,
                             reading->err);
    const struct aiTexture *texture = reading->scene->mTextures[inner];
    snprintf(name.data, sizeof name.data, "embedded image %zu", inner);
    return soup_map_bytes(mapping, reading->soup, name.data,
                          (Bytes){(const uint8_t *)texture->pcData, texture->mWidth}, use,
                          reading->err);
}

/* What a map multiplies would be far too strong without it. */
static bool map_or_drop(void *factor, size_t size, Mapping *mapping, Source source, unsigned type,
                        BitmapUse use)
{
    const bool ok = map(mapping, source, type, use);
    if (!mapping->bitmap && string(&(struct aiString){0}, source, AI_MATKEY_TEXTURE(type, 0)))
        memset(factor, 0, size);
    return ok;
}

static bool gltf_skin(Skin *skin, Source source)
{
    struct aiString mode;
    float base[4] = {1, 1, 1, 1}, glossiness = 0;
    string(&mode, source, AI_MATKEY_GLTF_ALPHAMODE);
    numbers(base, COUNT_OF(base), source, AI_MATKEY_COLOR_DIFFUSE);
    *skin = (Skin){
        .colour = {base[0], base[1], base[2], base[3]},
        .emission = scale3(colour(source, AI_MATKEY_COLOR_EMISSIVE),
                           number(1, source, AI_MATKEY_EMISSIVE_INTENSITY)),
        .roughness = 1,
        .alpha = strcmp(mode.data, "MASK") == 0    ? ALPHA_CUTS
                 : strcmp(mode.data, "BLEND") == 0 ? ALPHA_BLENDS
                                                   : ALPHA_IGNORED,
        .cutoff = number(0.5f, source, AI_MATKEY_GLTF_ALPHACUTOFF),
    };
    if (!map(&skin->maps[MAP_COLOUR], source, aiTextureType_DIFFUSE,
             skin->alpha == ALPHA_IGNORED ? BITMAP_COLOUR : BITMAP_SHEER)
        || !map_or_drop(&skin->emission, sizeof skin->emission, &skin->maps[MAP_EMISSION], source,
                        aiTextureType_EMISSIVE, BITMAP_COLOUR))
        return false;

    /* Glass keeps a little of itself, or it would not be seen at all. */
    const float transmission = number(0, source, AI_MATKEY_TRANSMISSION_FACTOR);
    if (transmission > 0 && skin->alpha != ALPHA_CUTS) {
        skin->colour.alpha *= 1 - 0.75f * transmission;
        skin->alpha = ALPHA_BLENDS;
    }
    if (integer(source, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Unlit)
        return true;
    if (numbers(&glossiness, 1, source, AI_MATKEY_GLOSSINESS_FACTOR)) {
        skin->roughness = 1 - glossiness;
        return true;
    }
    skin->roughness = number(1, source, AI_MATKEY_ROUGHNESS_FACTOR);
    skin->metal = number(1, source, AI_MATKEY_METALLIC_FACTOR);
    const bool ok = map_or_drop(&skin->metal, sizeof skin->metal, &skin->maps[MAP_METAL], source,
                                aiTextureType_UNKNOWN, BITMAP_DATA);
    skin->maps[MAP_ROUGHNESS] = skin->maps[MAP_METAL];
    return ok;
}

bool assimp_skin(Skin *skin, const struct aiMaterial *material, bool has_colours, Reading *reading)
{
    const struct aiScene *scene = reading->scene;
    const Source source = {material, reading};
    *skin = has_colours ? SKIN_WHITE : SKIN_GREY;

    /* The last is assimp's own, for primitives that name none. */
    return material == scene->mMaterials[scene->mNumMaterials - 1] || gltf_skin(skin, source);
}
