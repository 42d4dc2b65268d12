/* What each kind of stream adds to its description. Private to this folder. */
#pragma once

#include "info/info.h"
#include "splat/box.h"

/* Each reads the stream's frames, then adds its facts, and counts the frames. */
typedef bool Describer(Facts *facts, size_t *frames, StreamReader *reader, Report *report,
                       Error *err);

Describer describe_splats;
Describer describe_bricks;
Describer describe_pictures;

/* Adds what ends every description: the frames that `head` gives, the bytes and the commands. */
void describe_stream(Facts *facts, const StreamHead *head, size_t frames,
                     const StreamReader *reader);

/* Adds the voxel, the origin, and a box about that origin. */
void describe_place(Facts *facts, const StreamHead *head, Box box);
