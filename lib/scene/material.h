/* What an instance is made of, beyond the colours of its model. */
#pragma once

#include "scene/language.h"

typedef enum Substance {
    SUBSTANCE_PLAIN,
    SUBSTANCE_CRYSTAL,
    SUBSTANCE_MEMBRANE,
    SUBSTANCE_AMBER,
} Substance;

static inline Substance substance_of(const Statement *instance)
{
    return (Substance)text_number(instance, &scene_key_material, 0);
}
