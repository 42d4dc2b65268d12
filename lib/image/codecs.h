/* The reader of each format. Private to this folder. */
#pragma once

#include "image/image.h"

bool image_read_png(Image *image, Input *in, Error *err);
bool image_read_pfm(Image *image, Input *in, Error *err);
