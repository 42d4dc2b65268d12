/* What a stream holds, and how it was made. */
#pragma once

#include "base/report.h"
#include "cli/facts.h"
#include "scene/scene.h"

/* Reads and checks a stream of any kind to its end. Of a sequence, each count is the largest that
 * any wanted frame has, and the box holds them all. */
bool info_describe(Facts *facts, StreamReader *reader, Report *report, Error *err);

/* Likewise, but describes the wanted frames of the scene that the renderer would make of a packed
 * scene or a model, with those changes. The reader must be open for all of its own frames. */
bool info_describe_film(Facts *facts, StreamReader *reader, const SceneChanges *changes,
                        const FrameList *wanted, Error *err);
