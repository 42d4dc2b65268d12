#include "soup/facet.h"

#include "soup/shade.h"

/* A vertex's normal that lies further from its face than this cosine is taken to be a mistake. */
static const float LEAST_LEAN = 0.25f;

/* Blended surfaces that hide less than this are left out. */
static const float LEAST_OPACITY = 0.02f;

void facet_fetch(Facet *facet, const Layout *layout, uint32_t triangle)
{
    const Placed *copy = facet->copy;
    if (!copy || triangle < copy->first || triangle >= copy[1].first) {
        copy = layout->copies;
        for (size_t count = layout->soup->copy_count; count > 1; count -= count / 2)
            copy += copy[count / 2].first <= triangle ? count / 2 : 0;
    }
    facet->copy = copy;
    facet->vertices = copy->shell->triangles[triangle - copy->first];
    UNROLL
    for (int i = 0; i < 3; i++)
        facet->corners[i] =
            affine_apply(&copy->to_grid, point_from(copy->shell->positions[facet->vertices[i]]));
}

bool facet_measure(Facet *facet)
{
    const Point a = facet->sides[0] = point_sub(facet->corners[1], facet->corners[0]);
    const Point b = facet->sides[1] = point_sub(facet->corners[2], facet->corners[0]);
    const Point c = point_sub(b, a), across = point_cross(a, b);
    const double twice = point_length(across);
    facet->area = twice / 2;
    facet->longest = sqrt(GREATER(point_dot(a, a), GREATER(point_dot(b, b), point_dot(c, c))));
    if (!(twice > 1e-10 * facet->longest * facet->longest && isfinite(twice)))
        return false;
    const double scale = 1 / twice;
    const Point normal = point_scale(across, scale);
    facet->to_u = point_scale(point_cross(b, normal), scale);
    facet->to_v = point_scale(point_cross(normal, a), scale);
    facet->normal = point_scale(normal, facet->copy->mirrors ? -1 : 1);
    return true;
}

/* Where the normals and the order of the corners disagree about the outside, the normals win. */
static void dress_normals(Facet *facet)
{
    const vec3 *normals = facet->copy->shell->normals;
    const vec3 face = point_narrow(facet->normal);
    int against = 0;
    for (int i = 0; i < 3; i++) {
        facet->normals[i] = face;
        if (!normals)
            continue;
        const Point given = point_from(normals[facet->vertices[i]]);
        const vec3 normal = point_narrow(point_unit(affine_turn(&facet->copy->normals, given)));
        const float lean = dot(normal, face);
        against += lean < 0;
        if (absf(lean) >= LEAST_LEAN)
            facet->normals[i] = scale3(normal, copysignf(1, lean));
    }
    if (against < 2)
        return;
    facet->normal = point_scale(facet->normal, -1);
    for (int i = 0; i < 3; i++)
        facet->normals[i] = scale3(facet->normals[i], -1);
}

static vec2 blend2(const vec2 corners[3], float first, float u, float v)
{
    return vec2(corners[0].x * first + corners[1].x * u + corners[2].x * v,
                corners[0].y * first + corners[1].y * u + corners[2].y * v);
}

/* How far a place moves with a step along the facet. */
static vec2 slope_of(const vec2 places[3], const Facet *facet, Point step)
{
    const float u = (float)point_dot(facet->to_u, step), v = (float)point_dot(facet->to_v, step);
    const vec2 moves[3] = {{0, 0},
                           {places[1].x - places[0].x, places[1].y - places[0].y},
                           {places[2].x - places[0].x, places[2].y - places[0].y}};
    return blend2(moves, 0, u, v);
}

static void dress_map(Facet *facet, Map map, const Soup *soup)
{
    const Mapping *mapping = &facet->copy->shell->skin.maps[map];
    const vec2 *uvs = facet->copy->shell->uvs[mapping->uv_set];
    const Bitmap *bitmap = mapping->bitmap && uvs ? &soup->bitmaps[mapping->bitmap - 1] : NULL;
    facet->bitmaps[map] = bitmap;
    if (!bitmap)
        return;
    vec2 *places = facet->places[map];
    for (int i = 0; i < 3; i++)
        places[i] = blend2((vec2[]){mapping->at, mapping->u, mapping->v}, 1,
                           uvs[facet->vertices[i]].x, uvs[facet->vertices[i]].y);
    const Point along = point_unit(facet->sides[0]);
    facet->footprints[map] =
        bitmap_footprint(bitmap, slope_of(places, facet, along),
                         slope_of(places, facet, point_cross(facet->normal, along)));
}

void facet_dress(Facet *facet, const Layout *layout)
{
    dress_normals(facet);
    for (Map map = 0; map < MAP_COUNT; map++)
        dress_map(facet, map, layout->soup);
}

static inline Pixel look_up(const Facet *facet, Map map, float u, float v)
{
    return facet->bitmaps[map]
               ? bitmap_look(facet->bitmaps[map], facet->copy->shell->skin.maps[map].sampler,
                             blend2(facet->places[map], 1 - u - v, u, v), facet->footprints[map])
               : (Pixel){1, 1, 1, 1};
}

static Pixel vertex_colour(const Facet *facet, const float weights[3])
{
    const uint32_t *colours = facet->copy->shell->colours;
    Pixel sum = {0};
    if (!colours)
        return (Pixel){1, 1, 1, 1};
    UNROLL
    for (int i = 0; i < 3; i++) {
        const uint32_t word = colours[facet->vertices[i]];
        sum.red += shade_tables.linear[word & 0xff] * weights[i];
        sum.green += shade_tables.linear[word >> 8 & 0xff] * weights[i];
        sum.blue += shade_tables.linear[word >> 16 & 0xff] * weights[i];
        sum.alpha += shade_tables.plain[word >> 24] * weights[i];
    }
    return sum;
}

static vec3 rgb(Pixel pixel)
{
    return vec3(pixel.red, pixel.green, pixel.blue);
}

Look facet_look(const Facet *facet, float u, float v)
{
    const Skin *skin = &facet->copy->shell->skin;
    const float weights[3] = {1 - u - v, u, v};
    const Pixel painted = vertex_colour(facet, weights), mapped = look_up(facet, MAP_COLOUR, u, v);
    const float alpha =
        skin->colour.alpha * painted.alpha * mapped.alpha * look_up(facet, MAP_ALPHA, u, v).alpha;
    return (Look){
        .colour = mul3(rgb(skin->colour), mul3(rgb(painted), rgb(mapped))),
        .emission = mul3(skin->emission, rgb(look_up(facet, MAP_EMISSION, u, v))),
        .normal = add3(scale3(facet->normals[0], weights[0]),
                       add3(scale3(facet->normals[1], u), scale3(facet->normals[2], v))),
        .opacity = skin->alpha == ALPHA_IGNORED ? 1
                   : skin->alpha == ALPHA_CUTS  ? (float)(alpha >= skin->cutoff)
                   : alpha >= LEAST_OPACITY     ? minf(alpha, 1)
                                                : 0,
        .roughness = skin->roughness * look_up(facet, MAP_ROUGHNESS, u, v).green,
        .metal = skin->metal * look_up(facet, MAP_METAL, u, v).blue,
    };
}
