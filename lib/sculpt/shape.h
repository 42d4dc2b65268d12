/* From a line's shape and placement to a core that the evaluator knows. Private to this folder. */
#pragma once

#include "sculpt/pose.h"

typedef struct Fit {
    Extent extent;
    double stretch; /* the most by which the edit's distance falls short of the true one */
} Fit;

/* Whether the map leaves a shape no volume. */
bool shape_is_flattened(const Affine *map);

/* Gives `posed`, which has its line, that line's shape as `map` places it. Any pieces go to the
 * pose. */
bool shape_fit(Fit *fit, PosedEdit *posed, Pose *pose, const Affine *map, double frame, Error *err);
