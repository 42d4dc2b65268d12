/* A compute shader, compiled into the program: the Makefile turns shaders/FOLDER/NAME.comp into
 * an object that its user declares as `extern const Shader shader_NAME`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Shader {
    const char *name;
    const uint32_t *code; /* SPIR-V */
    size_t size;          /* in bytes */
    uint32_t features;    /* the value of FEATURES; see prelude.glsl */
} Shader;

/* A variant, which is compiled apart at its first use: `&SHADER_WITH(shader_NAME, bits)`. */
#define SHADER_WITH(shader, bits) ((Shader){(shader).name, (shader).code, (shader).size, bits})
