/* From assimp's meshes and nodes to shells and copies. */
#include "base/memory.h"
#include "soup/assimp_parts.h"
#include "soup/shade.h"
#include "splat/splat.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(vec3), "assimp's vectors are used as they lie");

/* They are linear. Where a file has no alpha, assimp may leave zeros. */
static bool pour_colours(Shell *shell, const struct aiColor4D *colours, const Reading *reading)
{
    float top_alpha = 0;
    for (size_t i = 0; i < shell->vertex_count; i++)
        top_alpha = maxf(colours[i].a, top_alpha);
    shell->colours = memory_array(shell->vertex_count, sizeof *shell->colours, reading->err);
    for (size_t i = 0; shell->colours && i < shell->vertex_count; i++) {
        const struct aiColor4D c = colours[i];
        const vec3 srgb =
            vec3(shade_tables.plain[shade_byte(c.r)], shade_tables.plain[shade_byte(c.g)],
                 shade_tables.plain[shade_byte(c.b)]);
        shell->colours[i] = material_pack(srgb, top_alpha > 0 ? c.a : 1, 0, 0, 0).colour;
    }
    return shell->colours;
}

/* assimp 5.2 takes glTF's whole-number coordinates for floats: it leaves both in the bits of the
 * first, and the second at 1. This is the width of each, if the set looks so, and else zero. */
static uint32_t packed_width(const struct aiVector3D *uvs, size_t count)
{
    uint32_t all_bits = 0;
    bool is_absurd = false;
    for (const struct aiVector3D *uv = uvs; uv < uvs + count; uv++) {
        if (uv->y != 1)
            return 0;
        all_bits |= floatBitsToUint(uv->x);
        is_absurd |= uv->x != 0 && !(absf(uv->x) > 1e-12f && absf(uv->x) < 1e6f);
    }
    return !is_absurd ? 0 : all_bits > UINT16_MAX ? 16 : 8;
}

static vec2 *copy_uvs(const struct aiVector3D *uvs, size_t count, Error *err)
{
    const uint32_t width = packed_width(uvs, count);
    const float top = (float)((1u << width) - 1);
    vec2 *copy = memory_array(count, sizeof *copy, err);
    for (size_t i = 0; copy && i < count; i++) {
        const uint32_t bits = floatBitsToUint(uvs[i].x);
        copy[i] = width
                      ? vec2((float)bits_of(bits, 0, width) / top, 1 - (float)(bits >> width) / top)
                      : vec2(uvs[i].x, uvs[i].y);
    }
    return copy;
}

/* The shell keeps only those of assimp's sets of coordinates that its maps use. */
static bool pour_uvs(Shell *shell, const struct aiMesh *mesh, Error *err)
{
    const struct aiVector3D *kept[SOUP_UV_SETS] = {0};
    for (Mapping *map = shell->skin.maps; map < shell->skin.maps + MAP_COUNT; map++) {
        const struct aiVector3D *given =
            map->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mesh->mTextureCoords[map->uv_set] : NULL;
        for (map->uv_set = 0; map->uv_set + 1 < SOUP_UV_SETS; map->uv_set++)
            if (!kept[map->uv_set] || kept[map->uv_set] == given)
                break;
        if (!given || (kept[map->uv_set] && kept[map->uv_set] != given))
            map->bitmap = 0;
        if (map->bitmap)
            kept[map->uv_set] = given;
    }
    for (int set = 0; set < SOUP_UV_SETS && kept[set]; set++)
        shell->uvs[set] = copy_uvs(kept[set], shell->vertex_count, err);
    return !err->failed;
}

static bool pour_shell(const struct aiMesh *mesh, Reading *reading)
{
    Shell *shell = soup_add_shell(reading->soup, reading->err);
    if (!shell || !mesh->mVertices || !mesh->mFaces)
        return shell;
    shell->vertex_count = mesh->mNumVertices;
    shell->positions = (vec3 *)mesh->mVertices;
    shell->normals = (vec3 *)mesh->mNormals;
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        if (!shell_add_face(shell, mesh->mFaces[i].mIndices, mesh->mFaces[i].mNumIndices, i,
                            reading->soup->name, reading->err))
            return false;
    const struct aiMaterial *material = reading->scene->mMaterials[mesh->mMaterialIndex];
    return assimp_skin(&shell->skin, material, mesh->mColors[0], reading)
           && (!mesh->mColors[0] || pour_colours(shell, mesh->mColors[0], reading))
           && pour_uvs(shell, mesh, reading->err);
}

static bool pour_node(const struct aiNode *node, const Affine *outer, const Reading *reading)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const Affine own = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    const Affine place = affine_compose(outer, &own);
    bool ok = true;
    for (size_t i = 0; ok && i < node->mNumMeshes; i++)
        ok = node->mMeshes[i] < reading->soup->shell_count
                 ? soup_add_copy(reading->soup, node->mMeshes[i], &place, reading->err)
                 : fail(reading->err, "%s: a node names a mesh that is not there; export it again",
                        reading->soup->name);
    for (size_t i = 0; ok && i < node->mNumChildren; i++)
        ok = pour_node(node->mChildren[i], &place, reading);
    return ok;
}

bool assimp_pour(Reading *reading)
{
    const struct aiScene *scene = reading->scene;
    shade_prepare();
    for (size_t i = 0; i < scene->mNumMeshes; i++)
        if (!pour_shell(scene->mMeshes[i], reading))
            return false;
    return !scene->mRootNode || pour_node(scene->mRootNode, &AFFINE_IDENTITY, reading);
}
