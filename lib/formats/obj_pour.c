/* An OBJ numbers positions, places and normals apart, and a shell has one number for all three. */
#include "base/memory.h"
#include "formats/obj.h"
#include "splat/splat.h"

/* The shell's vertices that have been made so far, and the last one made from each of the file's.
 */
typedef struct Welder {
    Corner *made;
    uint32_t *latest;  /* by the file's vertex; what an earlier shell left there does not match */
    uint32_t *numbers; /* of the run's corners, in the shell */
    float white;       /* of the file's colours, which may run to 255 */
} Welder;

/* Returns how many vertices the corners need. */
static size_t weld(const Welder *welder, const Corner *corners, size_t count)
{
    uint32_t made = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *latest = &welder->latest[corners[i].vertex - 1];
        if (*latest >= made || !SAME_BYTES(&welder->made[*latest], &corners[i], 1))
            welder->made[ *latest = made++] = corners[i];
        welder->numbers[i] = *latest;
    }
    return made;
}

static bool has_place(const Obj *obj, Corner corner)
{
    return corner.place - 1 < obj->place_count;
}

static bool has_normal(const Obj *obj, Corner corner)
{
    return corner.normal - 1 < obj->normal_count;
}

/* Maps are dropped where there are no places, and places where there are no maps. */
static bool allocate_vertices(Shell *shell, const Obj *obj, const Corner *made, Error *err)
{
    const size_t count = shell->vertex_count;
    bool has_places = false, has_normals = false, has_maps = false;
    for (size_t i = 0; i < count; i++) {
        has_places |= has_place(obj, made[i]);
        has_normals |= has_normal(obj, made[i]);
    }
    for (Mapping *map = shell->skin.maps; map < shell->skin.maps + MAP_COUNT; map++) {
        map->bitmap = has_places ? map->bitmap : 0;
        has_maps |= map->bitmap != 0;
    }
    shell->positions = memory_array(count, sizeof(vec3), err);
    shell->colours = obj->colours ? memory_array(count, sizeof(uint32_t), err) : NULL;
    shell->normals = has_normals ? memory_zeroed(count, sizeof(vec3), err) : NULL;
    shell->uvs[0] = has_maps ? memory_zeroed(count, sizeof(vec2), err) : NULL;
    return !err->failed;
}

static void pour_vertices(Shell *shell, const Obj *obj, const Welder *welder)
{
    for (size_t i = 0; i < shell->vertex_count; i++) {
        const Corner corner = welder->made[i];
        shell->positions[i] = obj->positions[corner.vertex - 1];
        if (shell->colours)
            shell->colours[i] =
                material_pack(scale3(obj->colours[corner.vertex - 1], 1 / welder->white), 1, 0, 0,
                              0)
                    .colour;
        if (shell->normals && has_normal(obj, corner))
            shell->normals[i] = obj->normals[corner.normal - 1];
        if (shell->uvs[0] && has_place(obj, corner))
            shell->uvs[0][i] = obj->places[corner.place - 1];
    }
}

static bool pour_runs(Soup *soup, Obj *obj, const Welder *welder, Error *err)
{
    Affine place = AFFINE_IDENTITY;
    place.at = obj->origin;
    size_t face = 0, corner = 0;
    for (const FaceRun *run = obj->runs; run < obj->runs + obj->run_count;
         corner += run++->corner_count) {
        Shell *shell = soup_add_shell(soup, err);
        if (!shell
            || !materials_skin(&shell->skin, &obj->materials, run->material, obj->colours, err))
            return false;
        shell->vertex_count = weld(welder, obj->corners + corner, run->corner_count);
        if (!allocate_vertices(shell, obj, welder->made, err))
            return false;
        pour_vertices(shell, obj, welder);
        for (size_t at = 0; at < run->corner_count; at += obj->face_sizes[face++])
            if (!shell_add_face(shell, welder->numbers + at, obj->face_sizes[face], face,
                                soup->name, err))
                return false;
        if (!soup_add_copy(soup, soup->shell_count - 1, &place, err))
            return false;
    }
    return true;
}

bool obj_pour(Soup *soup, Obj *obj, Error *err)
{
    float top = 0;
    for (size_t i = 0; obj->colours && i < obj->vertex_count; i++)
        top = maxf(maxf(obj->colours[i].x, obj->colours[i].y), maxf(obj->colours[i].z, top));
    const Welder welder = {memory_array(obj->corner_count, sizeof(Corner), err),
                           memory_zeroed(obj->vertex_count, sizeof(uint32_t), err),
                           memory_array(obj->corner_count, sizeof(uint32_t), err),
                           top > 2 ? 255 : 1};
    const bool ok = !err->failed && pour_runs(soup, obj, &welder, err);
    free(welder.made);
    free(welder.latest);
    free(welder.numbers);
    return ok;
}
