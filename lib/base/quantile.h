/* Medians and their kin. */
#pragma once

#include <stddef.h>

/* The value that this share of them lie below. It reorders the values, of which there is at least
 * one and no NaN. */
float quantile(float *values, size_t count, double share);
