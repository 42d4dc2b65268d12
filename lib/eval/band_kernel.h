/* Kernels.brick, for the instruction set that the including file is compiled for. */
#pragma once

#include "eval/kernels.h"
#include "eval/queue.h"

uint32_t FOR_SIMD(band_brick)(uint32_t *out, const Cell *leaf, const Style *style);
