/* Which views a picture needs: the camera's own, and those within each opening that is seen. */
#include "base/memory.h"
#include "light/sieve.h"
#include "render/renderer.h"
#include "scene/spill.h"

/* No margin is more of the picture's height than this. */
static const float WIDEST_MARGIN = 0.2f;
/* One more view costs about as much as this share of the picture does when it is masked. */
static const float VIEW_COST = 0.15f;

void plan_encounters(Encounter out[WHENS], const Renderer *r, const Outlook *outlook,
                     uint32_t opening)
{
    for (When when = NOW; when < WHENS; when++) {
        const When own = when == INSTANT ? r->sampled : when;
        const Opening *met = &outlook->plan.realm->stages[own].openings[opening];
        const Realm *inner = &r->realms[met->world];
        out[when] =
            (Encounter){met,
                        &outlook->plan.prospects[own].camera,
                        &outlook->plan.realm->world,
                        outlook->plan.dives,
                        &inner->stages[own],
                        &inner->world,
                        met->kind == OPENING_SKINS ? &inner->bare_lights : &inner->lights,
                        &outlook->plan.prospects[own].clip,
                        &outlook->plan.realm->stages[own],
                        outlook_lights(outlook),
                        met->kind == OPENING_WATER ? &outlook->plan.realm->shores[opening] : NULL,
                        .omitted = outlook->plan.framing.omitted};
    }
}

static ImageSize largest_view(const Renderer *r)
{
    const ImageSize size = r->options->size;
    const uint32_t more = 2 * (uint32_t)(WIDEST_MARGIN * (float)size.height + CAMERA_JITTER + 1);
    return r->scene->opening_count + r->scene->skin_count
               ? (ImageSize){size.width + more, size.height + more}
               : size;
}

/* A miniature is lit whole, so that its shadows hold still however it is seen. */
static View view_to_light(const Renderer *r, const Outlook *outlook)
{
    const Box box = outlook->plan.realm->world.all.box;
    const View *camera = &outlook->camera;
    if (!outlook->plan.framing.miniature || box_is_empty(box))
        return *camera;
    const uint side = r->scene->first < r->scene->last
                          ? r->options->size.height
                          : LESSER(GREATER(camera->width, camera->height), r->options->size.height);
    View view = view_over(box, side);
    view.part = minf((float)side * (float)side / (float)image_area(r->options->size), 1);
    return view;
}

/* A dive into a world that is itself a still ends on that still. */
static bool is_held(const Renderer *r, const OutlookPlan *plan)
{
    const Scene *scene = plan->realm->world.scene;
    const bool arrived = !plan->outer && plan->realm == r->whereabouts.owner && scene->number > 0;
    return scene->first == scene->last
           || ((arrived || plan->framing.arriving) && scene->text.first == scene->text.last
               && scene->changing_count == 0);
}

static bool place_realm(Renderer *r, Realm *realm, Error *err)
{
    if (realm->placed)
        return true;
    realm->placed = true;
    if (!realm_compare(realm, r->moments, err)
        || !realm_place(realm, &r->moments[NOW], largest_view(r), err))
        return false;
    r->change.still &= realm->change.still;
    r->change.weighed |= realm->change.weighed;
    return true;
}

/* A world that is shown, and those whose suns could shine into it, which cast shadows there. */
static bool place_with_lenders(Renderer *r, Realm *realm, Error *err)
{
    const Stage *stage = &realm->stages[NOW];
    bool ok = place_realm(r, realm, err);
    for (const Light *sun = stage->lights; ok && sun < stage->lights + stage->light_count; sun++)
        ok = sun->door == 0
             || place_realm(r, &r->realms[stage->openings[(size_t)sun->door - 1].world], err);
    return ok;
}

/* NULL on failure. */
static Outlook *add_outlook(Renderer *r, const OutlookPlan *plan, Error *err)
{
    Outlook **slot = &r->outlooks[r->outlook_count++];
    Realm *realm = plan->realm;
    const bool first = realm->outlooks++ == 0;
    if (!(*slot || (*slot = memory_zeroed(1, sizeof **slot, err)))
        || (first && !place_with_lenders(r, realm, err)))
        return NULL;

    Outlook *outlook = *slot;
    realm->bare_outlooks += plan->framing.omitted != 0;
    if (outlook->plan.realm != realm || outlook->plan.framing.omitted != plan->framing.omitted)
        veil_forget(&outlook->veil);
    outlook->plan = *plan;
    outlook->camera = camera_view(&plan->prospects[NOW], &realm->world, &plan->crop);
    outlook->screen =
        screen_find(&realm->stages[NOW], &plan->prospects[NOW].camera, &outlook->camera);
    outlook->gap_count = 0;
    const Affine *door = &plan->prospects[NOW].door;
    outlook->cuts = affine_determinant(door) != 0 && world_meets_square(&realm->world, door);
    if (first) {
        realm->lit_for = view_to_light(r, outlook);
        realm->world.held = is_held(r, plan);
    }
    r->change.still &= SAME_BYTES(&plan->prospects[NOW], &plan->prospects[BEFORE], 1);
    return outlook;
}

static bool is_clipped_away(const Affine *cube, const Boundary *clip)
{
    const Point n = clip->normal;
    return point_dot(n, n) > 0
           && point_dot(n, point_sub(cube->at, clip->at)) + fabs(point_dot(n, cube->x))
                      + fabs(point_dot(n, cube->y)) + fabs(point_dot(n, cube->z))
                  <= 1e-9 * point_length(cube->x);
}

/* Where a view sees an outline, from any part of its lens. */
static Box pixels_of(const Affine *cube, const Prospect *prospect, const Outlook *outlook)
{
    const World *world = &outlook->plan.realm->world;
    View view = camera_view(prospect, world, &outlook->plan.crop);
    view.blur = view.focal * (float)prospect->camera.aperture / 2;
    const Transform placed = world_transform(world, cube);
    return sieve_bounds(&view, &placed);
}

/* An orb's outline lies across its middle, and so may be hidden when the rest of it is not. */
static bool is_hidden(const Outlook *outlook, const Opening *opening, const Affine *outline)
{
    const Affine *cube = opening->kind == OPENING_ORB ? &opening->place : outline;
    return is_clipped_away(cube, &outlook->plan.prospects[NOW].clip)
           || (opening != outlook->screen.portal && screen_hides(&outlook->screen, cube));
}

/* False if it is not seen, or is under a pixel. */
static bool find_pixels(Box *pixels, const Outlook *outlook, const Encounter encounters[WHENS])
{
    const Effect *effect = effect_of(encounters[NOW].opening);
    Affine cube;
    if (!effect->outline(&cube, encounters) || is_hidden(outlook, encounters[NOW].opening, &cube))
        return false;
    Box seen = pixels_of(&cube, &outlook->plan.prospects[NOW], outlook);
    if (box_is_empty(seen) || maxf(box_size(seen).x, box_size(seen).y) < 1)
        return false;

    float travel = 0;
    const float shutter = (float)encounters[NOW].camera->shutter;
    if (shutter > 0) {
        const Encounter earlier[WHENS] = {encounters[BEFORE], encounters[BEFORE],
                                          encounters[BEFORE]};
        effect->outline(&cube, earlier);
        const Box before = pixels_of(&cube, &outlook->plan.prospects[BEFORE], outlook);
        const vec3 from = sub3(seen.min, before.min), to = sub3(seen.max, before.max);
        travel = shutter * maxf(maxf(absf(from.x), absf(from.y)), maxf(absf(to.x), absf(to.y)));
    }
    seen = box_overlap(box_grown(seen, CAMERA_JITTER + minf(travel, PICTURE_SIDE_LIMIT)),
                       sieve_picture(&outlook->camera, 0));
    *pixels = (Box){{floorf(seen.min.x), floorf(seen.min.y), 0},
                    {ceilf(seen.max.x), ceilf(seen.max.y), 0}};
    return !box_is_empty(seen);
}

static Rectangles find_rectangles(const Renderer *r, const Outlook *outlook,
                                  Encounter encounters[WHENS])
{
    const Effect *effect = effect_of(encounters[NOW].opening);
    const size_t pieces = !effect->pieces                   ? 1
                          : r->options->pass == PASS_BEAUTY ? effect->pieces(encounters)
                                                            : 0;
    Rectangles found = {0};
    for (size_t i = 0; i < pieces; i++) {
        Box pixels;
        encounters[NOW].piece = encounters[BEFORE].piece = i;
        if (find_pixels(&pixels, outlook, encounters))
            rectangles_add(&found, pixels, VIEW_COST * (float)image_area(r->options->size));
    }
    return found;
}

static Crop crop_within(const Crop *outer, Box pixels, const Framing *framing)
{
    const float zoom = outer->zoom * framing->zoom, height = (float)outer->picture.height;
    const vec3 corner = vec3(outer->corner.x, outer->corner.y, 0);
    const Box whole = {{0, 0, 0}, {(float)outer->picture.width * zoom, height * zoom, 0}};
    const Box own = {scale3(add3(pixels.min, corner), framing->zoom),
                     scale3(add3(add3(pixels.max, corner), vec3(1, 1, 0)), framing->zoom)};
    const Box box =
        box_overlap(box_grown(own, minf(framing->margin, WIDEST_MARGIN) * height * zoom),
                    box_grown(whole, WIDEST_MARGIN * height * zoom + CAMERA_JITTER));
    const vec2 first = {floorf(box.min.x), floorf(box.min.y)};
    return (Crop){outer->picture,
                  zoom,
                  first,
                  {(uint32_t)maxf(ceilf(box.max.x) - first.x, 1),
                   (uint32_t)maxf(ceilf(box.max.y) - first.y, 1)}};
}

static bool has_room(const Renderer *r, const OutlookPlan *plan)
{
    size_t pixels = image_area(plan->crop.size);
    for (size_t i = 0; i < r->outlook_count; i++)
        pixels += image_area(r->outlooks[i]->plan.crop.size);
    return r->outlook_count < OUTLOOK_LIMIT && plan->depth <= OUTLOOK_DEPTH_LIMIT
           && pixels <= OUTLOOK_PIXEL_LIMIT * GREATER(image_area(r->options->size), 1u << 16);
}

static bool look_through(Gap *gap, Renderer *r, const Outlook *outer,
                         const Encounter encounters[WHENS], Error *err)
{
    const Effect *effect = effect_of(encounters[NOW].opening);
    const uint32_t sides = r->options->pass == PASS_BEAUTY ? effect->sides : effect->clear;
    for (uint32_t side = 0; side < sides; side++) {
        Framing framing = effect->framing(&encounters[NOW], side);
        if (framing.zoom == 0)
            continue;
        if (!effect->clear && &r->realms[framing.world] == outer->plan.realm)
            framing.omitted |= outer->plan.framing.omitted;
        const OutlookPlan plan = {
            &r->realms[framing.world],
            outer,
            gap->opening,
            side,
            outer->plan.depth + 1,
            .dives = outer->plan.dives && effect == &effect_skins,
            .framing = framing,
            .prospects = {effect->prospect(&encounters[NOW], side),
                          effect->prospect(&encounters[BEFORE], side)},
            .crop = crop_within(&outer->plan.crop, gap->pixels, &framing),
        };
        if (has_room(r, &plan) && !(gap->inner[side] = add_outlook(r, &plan, err)))
            return false;
    }
    return true;
}

static bool add_gaps(Renderer *r, Outlook *outlook, Error *err)
{
    for (uint32_t i = 0; i < outlook->plan.realm->stages[NOW].opening_count; i++) {
        Encounter encounters[WHENS];
        plan_encounters(encounters, r, outlook, i);
        const Effect *effect = effect_of(encounters[NOW].opening);
        const Rectangles found = find_rectangles(r, outlook, encounters);
        for (size_t k = 0; k < found.count; k++) {
            Gap *gap = &outlook->gaps[outlook->gap_count++];
            *gap =
                (Gap){i, found.boxes[k], .drawn = effect->is_drawn && effect->is_drawn(encounters)};
            if (!look_through(gap, r, outlook, encounters, err))
                return false;
        }
    }
    return true;
}

static bool set_stages(Renderer *r, When when, Error *err)
{
    const Worlds *worlds = r->scene->worlds;
    Stage *stages[WORLD_LIMIT];
    for (uint32_t i = 0; i < worlds->count; i++) {
        stages[i] = &r->realms[i].stages[when];
        if (!realm_stage(&r->realms[i], when, &r->moments[when], err))
            return false;
    }
    for (uint32_t i = 0; i < worlds->count; i++)
        spill_gather(stages, worlds->scenes[i]);
    return true;
}

bool plan_picture(Renderer *r, const Shot *shot, int32_t number, Error *err)
{
    r->number = number;
    r->moments[NOW] = stage_moment(r->scene, shot, number, 0);
    r->moments[BEFORE] = stage_moment(r->scene, shot, number - 1, 0);
    r->sampled = NOW;
    r->change = (Change){.still = true};
    r->outlook_count = 0;
    for (uint32_t i = 0; i < r->scene->worlds->count; i++) {
        r->realms[i].outlooks = r->realms[i].bare_outlooks = 0;
        r->realms[i].placed = false;
    }
    if (!set_stages(r, NOW, err) || !set_stages(r, BEFORE, err))
        return false;

    passage_locate(r);
    const OutlookPlan plan = {
        &r->realms[r->whereabouts.stay->world],
        .dives = r->whereabouts.dives,
        .prospects = {passage_prospect(r, NOW), passage_prospect(r, BEFORE)},
        .crop = {r->options->size, 1, .size = r->options->size},
    };
    bool ok = add_outlook(r, &plan, err);
    for (size_t i = 0; ok && i < r->outlook_count; i++)
        ok = add_gaps(r, r->outlooks[i], err) && outlook_reserve(r->outlooks[i], r->gpu, err);
    for (size_t i = 0; ok && i < r->outlook_count; i++)
        r->change.weighed |=
            !r->change.still
            && (i > 0 || r->outlooks[i]->plan.realm->stages[NOW].air.fog_count > 0);
    return ok;
}

bool plan_instant(Renderer *r, double offset, Error *err)
{
    r->moments[INSTANT] = stage_moment(r->scene, r->moments[NOW].shot, r->number, offset);
    r->sampled = INSTANT;
    if (!set_stages(r, INSTANT, err))
        return false;
    for (Realm *realm = r->realms; realm < r->realms + r->scene->worlds->count; realm++) {
        air_hold_fog(&realm->stages[INSTANT].air, &realm->stages[NOW].air);
        if (realm->placed && !realm_place(realm, &r->moments[INSTANT], largest_view(r), err))
            return false;
    }
    r->outlooks[0]->plan.prospects[INSTANT] = passage_prospect(r, INSTANT);
    for (size_t i = 1; i < r->outlook_count; i++) {
        Outlook *outlook = r->outlooks[i];
        Encounter encounters[WHENS];
        plan_encounters(encounters, r, outlook->plan.outer, outlook->plan.opening);
        outlook->plan.prospects[INSTANT] = effect_of(encounters[INSTANT].opening)
                                               ->prospect(&encounters[INSTANT], outlook->plan.side);
    }
    return true;
}
