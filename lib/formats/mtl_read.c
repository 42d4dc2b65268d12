#include "formats/mtl_read.h"

#include <stdio.h>
#include <strings.h>

#include "base/colour.h"
#include "base/memory.h"
#include "formats/mesh_text.h"
#include "soup/companion.h"

typedef struct MtlFile {
    char path[PATH_MAX];
    Input in; /* holds all its text */
} MtlFile;

/* A material, which is read only if it is used. */
typedef struct Definition {
    Span name;
    MeshText text; /* from the line after its name */
    size_t number;
} Definition;

/* What a definition says. */
typedef struct Mtl {
    Skin skin;
    vec3 diffuse, specular;
    float exponent, opacity;
    bool has_diffuse;
} Mtl;

static bool word_is(Span word, const char *keyword)
{
    return span_size(word) == strlen(keyword) && !strncasecmp(word.start, keyword, span_size(word));
}

static const char *spelt_out(char out[PATH_MAX], Span text)
{
    snprintf(out, PATH_MAX, "%.*s", (int)LESSER(span_size(text), PATH_MAX), text.start);
    return out;
}

static bool load_file(Materials *m, const char *path, Error *err)
{
    for (size_t i = 0; i < m->file_count; i++)
        if (strcmp(m->files[i]->path, path) == 0)
            return true;
    MtlFile *file =
        memory_reserve(&m->files, &m->file_capacity, m->file_count + 1, sizeof(MtlFile *), err)
            ? memory_zeroed(1, sizeof *file, err)
            : NULL;
    if (!file)
        return false;
    m->files[m->file_count++] = file;
    snprintf(file->path, sizeof file->path, "%s", path);
    Bytes bytes = {0};
    if (!paths_add(&m->soup->companions, path, err) || !input_open(&file->in, file->path, err)
        || !input_peek(&bytes, &file->in, SIZE_MAX, err))
        return false;

    MeshText text = {file->path, span_after_mark(span_of(bytes)), .err = err};
    for (Span keyword, line; mesh_text_next(&text, &keyword, &line);) {
        if (span_is(keyword, "newmtl") && RESERVE(m->definitions, m->capacity, m->count + 1, err)) {
            m->definitions[m->count] = (Definition){span_trimmed(line), text, m->count};
            m->count++;
        }
    }
    return !err->failed;
}

/* The line may be one name with spaces in it, or several. */
bool materials_load(Materials *materials, Span names, Error *err)
{
    Soup *soup = materials->soup;
    char name[PATH_MAX], path[PATH_MAX];
    if (companion_find(path, spelt_out(name, span_trimmed(names)), soup->path))
        return load_file(materials, path, err);
    const char *start = span_trimmed(names).start;
    while (span_has_more(&names) && !err->failed) {
        const Span word = span_take_word(&names);
        if (span_has_more(&names)
            && !(span_size(word) >= 4 && word_is((Span){word.end - 4, word.end}, ".mtl")))
            continue;
        if (companion_find(path, spelt_out(name, (Span){start, word.end}), soup->path))
            load_file(materials, path, err);
        else
            soup_note_missing(soup, name, "");
        start = names.start;
    }
    return !err->failed;
}

/* One number stands for all three. Other forms, such as spectra, are passed over. */
static bool take_colour(vec3 *colour, Span line)
{
    double c[3];
    if (!span_take_number(&c[0], &line))
        return false;
    for (int i = 1; i < 3; i++)
        if (!span_take_number(&c[i], &line))
            c[i] = c[0];
    *colour = vec3((float)c[0], (float)c[1], (float)c[2]);
    return true;
}

static float take_number(Span *line, float fallback)
{
    double number = 0;
    return span_take_number(&number, line) ? (float)number : fallback;
}

/* Takes the options before a map's file name. Those with no bearing on a splat are passed over. */
static void take_options(Mapping *mapping, Span *line)
{
    static const char *const of_a_word[] = {"-blendu",  "-blendv", "-cc",
                                            "-imfchan", "-type",   "-colorspace"};
    for (Span rest = *line; span_has_more(&rest) && *rest.start == '-'; *line = rest) {
        const Span option = span_take_word(&rest);
        const char *const end = rest.start;
        if (word_is(option, "-s")) {
            mapping->u.x = take_number(&rest, 1);
            mapping->v.y = take_number(&rest, 1);
        } else if (word_is(option, "-o")) {
            mapping->at.x = take_number(&rest, 0);
            mapping->at.y = take_number(&rest, 0);
        } else if (word_is(option, "-clamp") && span_is(span_take_word(&rest), "on")) {
            mapping->sampler = (Sampler){.wraps = {WRAP_CLAMP, WRAP_CLAMP}};
        }
        for (size_t i = 0; i < COUNT_OF(of_a_word); i++)
            if (word_is(option, of_a_word[i]))
                span_take_word(&rest);
        for (double ignored = 0; span_take_number(&ignored, &rest);)
            continue;
        if (rest.start == end) /* the name itself begins with a dash */
            return;
    }
}

static void read_map(Skin *skin, Soup *soup, const MeshText *text, Span keyword, Span line)
{
    static const struct {
        const char *keyword;
        Map map;
        BitmapUse use;
    } maps[] = {
        {"map_Kd", MAP_COLOUR, BITMAP_COLOUR},   {"map_d", MAP_ALPHA, BITMAP_MASK},
        {"map_Pr", MAP_ROUGHNESS, BITMAP_DATA},  {"map_Pm", MAP_METAL, BITMAP_DATA},
        {"map_Ke", MAP_EMISSION, BITMAP_COLOUR}, {"map_emissive", MAP_EMISSION, BITMAP_COLOUR},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (!word_is(keyword, maps[i].keyword))
            continue;
        Mapping *mapping = &skin->maps[maps[i].map];
        char name[PATH_MAX];
        *mapping = (Mapping){.u = {1, 0}, .v = {0, 1}};
        take_options(mapping, &line);
        if (span_has_more(&line))
            soup_map_file(mapping, soup, spelt_out(name, span_trimmed(line)), text->name,
                          maps[i].use, text->err);
    }
}

static void read_definition(Mtl *mtl, Soup *soup, MeshText text)
{
    for (Span keyword, line;
         mesh_text_next(&text, &keyword, &line) && !span_is(keyword, "newmtl");) {
        if (span_is(keyword, "kd"))
            mtl->has_diffuse |= take_colour(&mtl->diffuse, line);
        else if (span_is(keyword, "ks"))
            take_colour(&mtl->specular, line);
        else if (span_is(keyword, "ke"))
            take_colour(&mtl->skin.emission, line);
        else if (span_is(keyword, "ns"))
            mtl->exponent = maxf(take_number(&line, 0), 0);
        else if (span_is(keyword, "d"))
            mtl->opacity = take_number(&line, 1);
        else if (span_is(keyword, "tr"))
            mtl->opacity = 1 - take_number(&line, 0);
        else if (span_is(keyword, "pr"))
            mtl->skin.roughness = take_number(&line, 0);
        else if (span_is(keyword, "pm"))
            mtl->skin.metal = take_number(&line, 0);
        else
            read_map(&mtl->skin, soup, &text, keyword, line);
    }
}

static vec3 in_linear_light(vec3 c, const Materials *materials)
{
    return materials->is_blenders
               ? c
               : vec3(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z));
}

/* Phong's exponent as a roughness (Walter et al., 2007), unless there is no highlight. */
static float roughness_of(const Mtl *mtl, const Materials *materials)
{
    if (mtl->skin.roughness > 0)
        return mtl->skin.roughness;
    if (length(in_linear_light(mtl->specular, materials)) < 0.01f)
        return 1;
    return materials->is_blenders ? 1 - sqrtf(minf(mtl->exponent / 1000, 1))
                                  : powf(2 / (mtl->exponent + 2), 0.25f);
}

/* Maps, and a mesh's own colours, take the place of numbers. */
static Skin skin_of(const Mtl *mtl, const Materials *materials, bool has_colours)
{
    Skin skin = mtl->skin;
    const Mapping *maps = skin.maps;
    const vec3 diffuse = in_linear_light(mtl->diffuse, materials);
    skin.colour = has_colours || maps[MAP_COLOUR].bitmap ? SKIN_WHITE.colour
                  : mtl->has_diffuse ? (Pixel){diffuse.x, diffuse.y, diffuse.z, 1}
                                     : SKIN_GREY.colour;

    /* Exporters disagree about which end is clear, and none means a surface to be unseen. */
    skin.colour.alpha = mtl->opacity > 0 ? mtl->opacity : 1;
    skin.alpha = skin.colour.alpha < 1 || maps[MAP_ALPHA].bitmap ? ALPHA_BLENDS : ALPHA_IGNORED;
    skin.roughness = maps[MAP_ROUGHNESS].bitmap ? 1 : roughness_of(mtl, materials);
    skin.metal = maps[MAP_METAL].bitmap ? 1 : skin.metal;
    skin.emission =
        maps[MAP_EMISSION].bitmap ? vec3(1, 1, 1) : in_linear_light(skin.emission, materials);
    return skin;
}

static int compare_names(const void *first, const void *second)
{
    const Span a = ((const Definition *)first)->name, b = ((const Definition *)second)->name;
    if (span_size(a) != span_size(b))
        return span_size(a) < span_size(b) ? -1 : 1;
    return memcmp(a.start, b.start, span_size(a));
}

static int compare_definitions(const void *first, const void *second)
{
    const size_t a = ((const Definition *)first)->number, b = ((const Definition *)second)->number;
    const int order = compare_names(first, second);
    return order ? order : (a > b) - (a < b);
}

/* Of several with one name, the last counts. */
static const Definition *find_definition(Materials *m, Span name)
{
    if (m->count == 0 || span_size(name) == 0)
        return m->count == 1 ? m->definitions : NULL;
    if (!m->is_sorted)
        qsort(m->definitions, m->count, sizeof(Definition), compare_definitions);
    m->is_sorted = true;
    const Definition *found = bsearch(&(Definition){.name = name}, m->definitions, m->count,
                                      sizeof *found, compare_names);
    while (found && found + 1 < m->definitions + m->count && compare_names(found, found + 1) == 0)
        found++;
    return found;
}

bool materials_skin(Skin *skin, Materials *materials, Span name, bool has_colours, Error *err)
{
    const Definition *definition = find_definition(materials, name);
    Mtl mtl = {0};
    if (definition)
        read_definition(&mtl, materials->soup, definition->text);
    *skin = skin_of(&mtl, materials, has_colours);
    return !err->failed;
}

void materials_free(Materials *materials)
{
    for (size_t i = 0; i < materials->file_count; i++) {
        input_close(&materials->files[i]->in);
        free(materials->files[i]);
    }
    free(materials->files);
    free(materials->definitions);
}
