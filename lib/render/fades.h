/* What cloaks and dissolves add to a sample. Private to this folder. */
#pragma once

#include "render/renderer.h"

/* Before an outlook is drawn: finds the transitions that it sees. */
bool fades_aim(Renderer *renderer, Outlook *outlook, Error *err);

/* Once its texels are written, records the adding of cuts and motes. Returns whether any were. */
bool fades_resolve(const Renderer *renderer, const Outlook *outlook);

/* These two go round the lighting of its texels, which the second puts behind the fog of cloaks. */
void fades_before_light(const Renderer *renderer, const Outlook *outlook);
void fades_after_light(const Renderer *renderer, const Outlook *outlook);

/* Last of all, records the pass that tells how far their pixels' history can be trusted. */
void fades_track(const Renderer *renderer, const Outlook *outlook);
