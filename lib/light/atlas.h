/* Decoding a bake's atlas. */
#pragma once

#include "light/probe_light.h"
#include "scene/baked.h"

/* The light of every probe, in an array that the caller frees; NULL on failure. */
Harmonics *atlas_decode(const Baked *baked, Error *err);
