/* The backdrop of a scene whose sky is a panorama. Private to this folder. */
#pragma once

#include "render/renderer.h"

/* The picture's size, or less if the lens blurs the sky. */
ImageSize vista_size(const Renderer *renderer);

/* Records the pass that writes it, at that size, to an address on the device. */
bool vista_render(Renderer *renderer, uint64_t backdrop, Error *err);
