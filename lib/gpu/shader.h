/* A compute shader, compiled into the program: the Makefile turns shaders/FOLDER/NAME.comp into
 * an object that its user declares as `extern const Shader shader_NAME`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Shader {
    const char *name;
    const uint32_t *code; /* SPIR-V */
    size_t size;          /* in bytes */
} Shader;
