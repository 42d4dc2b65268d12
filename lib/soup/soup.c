#include "soup/soup.h"

#include <stdio.h>

#include "base/memory.h"
#include "soup/companion.h"
#include "soup/polygon.h"
#include "soup/shade.h"

Shell *soup_add_shell(Soup *soup, Error *err)
{
    return RESERVE(soup->shells, soup->shell_capacity, soup->shell_count + 1, err)
               ? memset(&soup->shells[soup->shell_count++], 0, sizeof(Shell))
               : NULL;
}

bool shell_add_face(Shell *shell, const uint32_t *corners, size_t count, size_t number,
                    const char *name, Error *err)
{
    if (count < 3)
        return true;
    if (count > POLYGON_LIMIT)
        return fail(err, "%s: face %zu passes the limit of %d corners; export it as triangles",
                    name, number, POLYGON_LIMIT);
    for (size_t i = 0; i < count; i++)
        if (corners[i] >= shell->vertex_count)
            return fail(err,
                        "%s: face %zu names a vertex that is not among the %zu; export it again",
                        name, number, shell->vertex_count);
    const size_t first = shell->triangle_count;
    if (!RESERVE(shell->triangles, shell->triangle_capacity, first + count - 2, err)
        || !polygon_cut(shell->triangles + first, corners, (uint32_t)count, shell->positions, err))
        return false;
    shell->triangle_count += count - 2;
    return true;
}

bool soup_refuse_size(const Soup *soup, Error *err)
{
    return fail(err, "%s: it passes the limit of %d triangles; split or simplify it", soup->name,
                SOUP_TRIANGLES_LIMIT);
}

bool soup_add_copy(Soup *soup, size_t shell, const Affine *place, Error *err)
{
    if (soup->shells[shell].triangle_count == 0)
        return true;
    soup->triangle_count += soup->shells[shell].triangle_count;
    if (soup->triangle_count > SOUP_TRIANGLES_LIMIT)
        return soup_refuse_size(soup, err);
    if (!RESERVE(soup->copies, soup->copy_capacity, soup->copy_count + 1, err))
        return false;
    soup->copies[soup->copy_count++] = (Copy){shell, *place};
    return true;
}

static bool share_bitmap(Mapping *mapping, const Soup *soup, const char *name, BitmapUse use)
{
    mapping->bitmap = (uint32_t)soup->bitmap_count;
    for (; mapping->bitmap > 0; mapping->bitmap--) {
        const Bitmap *bitmap = &soup->bitmaps[mapping->bitmap - 1];
        if (bitmap->use == use && strcmp(bitmap->name, name) == 0)
            return true;
    }
    return false;
}

bool soup_map_bytes(Mapping *mapping, Soup *soup, const char *name, Bytes file, BitmapUse use,
                    Error *err)
{
    if (share_bitmap(mapping, soup, name, use))
        return true;
    if (!bitmap_recognise(file)) {
        soup_note_missing(soup, name, " (not PNG, JPEG, TGA or BMP)");
        return true;
    }
    if (!RESERVE(soup->bitmaps, soup->bitmap_capacity, soup->bitmap_count + 1, err))
        return false;
    Bitmap *bitmap = &soup->bitmaps[soup->bitmap_count++];
    *bitmap = (Bitmap){.use = use, .file = memory_array(file.size, 1, err), .file_size = file.size};
    if (!bitmap->file)
        return false;
    snprintf(bitmap->name, sizeof bitmap->name, "%s", name);
    memcpy(bitmap->file, file.data, file.size);
    mapping->bitmap = (uint32_t)soup->bitmap_count;
    return true;
}

bool soup_map_file(Mapping *mapping, Soup *soup, const char *name, const char *beside,
                   BitmapUse use, Error *err)
{
    char path[PATH_MAX];
    if (share_bitmap(mapping, soup, name, use))
        return true;
    if (!companion_find(path, name, beside) && !companion_find(path, name, soup->path)) {
        soup_note_missing(soup, name, "");
        return true;
    }
    Input in = {0};
    Bytes file = {0};
    const bool ok = paths_add(&soup->companions, path, err) && input_open(&in, path, err)
                    && input_peek(&file, &in, INT_MAX, err)
                    && soup_map_bytes(mapping, soup, name, file, use, err);
    input_close(&in);
    return ok;
}

void soup_note_missing(Soup *soup, const char *name, const char *remark)
{
    static const char more[] = ", and more";
    char *list = soup->missing;
    const size_t used = strlen(list);
    Error note = {0}; /* which makes a name safe to print */
    error_record(&note, "%s'%.200s'%s", used ? ", " : "", name, remark);
    if (strstr(list, strchr(note.message, '\'')) || strstr(list, more))
        return;
    const bool fits = used + strlen(note.message) + sizeof more <= sizeof soup->missing;
    stpcpy(list + used, fits ? note.message : more);
}

bool soup_decode(Soup *soup, Error *err)
{
    shade_prepare();
    Error *errors = memory_zeroed(soup->bitmap_count, sizeof *errors, err);
    if (!errors)
        return false;
#pragma omp parallel for schedule(dynamic) if (soup->bitmap_count > 1)
    for (size_t i = 0; i < soup->bitmap_count; i++)
        bitmap_decode(&soup->bitmaps[i], soup->name, &errors[i]);

    for (size_t i = 0; i < soup->bitmap_count; i++)
        if (errors[i].failed)
            error_record(err, "%s", errors[i].message);
    free(errors);
    return !err->failed;
}

void shell_free(Shell *shell)
{
    free(shell->positions);
    free(shell->normals);
    free(shell->colours);
    for (int set = 0; set < SOUP_UV_SETS; set++)
        free(shell->uvs[set]);
    free(shell->triangles);
    *shell = (Shell){0};
}

void soup_free(Soup *soup)
{
    for (size_t i = 0; i < soup->shell_count; i++)
        shell_free(&soup->shells[i]);
    for (size_t i = 0; i < soup->bitmap_count; i++)
        bitmap_free(&soup->bitmaps[i]);
    free(soup->shells);
    free(soup->copies);
    free(soup->bitmaps);
    free(soup->companions.names);
    *soup = (Soup){0};
}
