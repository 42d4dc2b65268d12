/* Measuring a scene, for the automatic camera, the ground and the turntable. */
#pragma once

#include "scene/stage.h"

/* One for each world in the scene's table, which is then given to stage_rehearse(). `aspect` is the
 * picture's width over its height. With `exactly`, models of one frame are fetched and measured by
 * their splats; otherwise, like sequences, by their boxes. */
bool survey_worlds(Survey *surveys, Scene *scene, double aspect, bool exactly, Error *err);
