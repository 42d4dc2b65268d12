/* Running the shaders of the openings that an outlook sees. */
#include "render/renderer.h"

void gaps_describe(const Renderer *r, const Outlook *o)
{
    for (size_t i = 0; i < o->gap_count; i++) {
        Encounter encounters[WHENS];
        plan_encounters(encounters, r, o, o->gaps[i].opening);
        _Alignas(16) char bytes[EFFECT_BYTES];
        const size_t size = effect_of(encounters->opening)->describe(bytes, encounters);
        gpu_write(r->gpu, &o->effects, i * EFFECT_BYTES, bytes, size);
    }
}

static uint32_t features_for(const Renderer *r, const Gap *gap, const Encounter *encounter,
                             uint32_t pass)
{
    const Effect *effect = effect_of(encounter->opening);
    const bool beauty = r->options->pass == PASS_BEAUTY;
    const bool lit = beauty && pass == OPENING_COMPOSE && effect->features && gap->inner[0];
    return pass << OPENING_PASS_SHIFT | (beauty ? 0 : OPENING_DATA)
           | (effect->variant && pass != OPENING_MARK ? effect->variant(encounter) : 0)
           | (lit ? effect->features(encounter) : 0);
}

void gap_run(const Renderer *r, const Outlook *o, const Gap *gap, uint32_t pass)
{
    Encounter encounters[WHENS];
    plan_encounters(encounters, r, o, gap->opening);
    const Effect *effect = effect_of(encounters->opening);

    const vec3 size = box_size(gap->pixels);
    OpeningArguments arguments = {
        .own = o->record.address,
        .effect = o->effects.address + (size_t)(gap - o->gaps) * EFFECT_BYTES,
        .claims = o->claims.address + gap->claims,
        .lighting = encounters[NOW].inner_lights->buffer.address,
        .x = (uint)gap->pixels.min.x,
        .y = (uint)gap->pixels.min.y,
        .width = (uint)size.x + 1,
        .height = (uint)size.y + 1,
        .number = gap->opening,
        .pass = r->options->pass,
        .sky = point_narrow(encounters[NOW].inner_stage->sky.above),
    };
    for (uint32_t side = 0; side < EFFECT_SIDES; side++) {
        arguments.inner[side] = (gap->inner[side] ? gap->inner[side] : o)->record.address;
        arguments.sides |= gap->inner[side] ? 1u << side : 0;
    }
    const Shader *code =
        pass == OPENING_COMPOSE && effect->composer ? effect->composer : effect->shader;
    const Shader *shader = &SHADER_WITH(*code, features_for(r, gap, encounters, pass));
    if (effect->pieces && pass == OPENING_MARK)
        work_empty(r->gpu, &o->claims, gap->claims);
    if (effect->pieces && pass != OPENING_MARK)
        gpu_run_indirect(r->gpu, shader, &arguments, sizeof arguments, &o->claims, gap->claims);
    else
        gpu_run(r->gpu, shader, &arguments, sizeof arguments, gap_tiles(gap));
}
