/* All the strokes on one model, whatever the brush. */
#pragma once

#include "paint/stroke.h"
#include "splat/model.h"

/* Layers are laid only as they are needed, and none depends on those after it. */
typedef struct Coat {
    float voxel;
    float spacing;        /* of layer 0 */
    uint32_t layer_limit; /* that the model is fine enough for; 0 if it is empty */
    uint32_t layer_count;
    uint32_t starts[LAYERS + 1]; /* each layer's first bunch */
    Stroke *strokes;             /* BUNCH_STROKES for each bunch */
    Bunch *bunches;
    size_t stroke_capacity, bunch_capacity;
} Coat;

/* Sizes the strokes for a frame of the stream with this head, and lays none. It uses the memory of
 * a zeroed or earlier Coat. */
bool coat_begin(Coat *coat, const Model *model, const StreamHead *head, Error *err);

/* Lays every layer that shows at a fineness. The result is the same for any thread count. */
bool coat_extend(Coat *coat, const Model *model, float fineness, Error *err);

/* How many of the layers can show at a fineness, or at a lower one. */
uint32_t coat_layers_at(const Coat *coat, float fineness);

void coat_free(Coat *coat);
