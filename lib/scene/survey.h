/* Measuring a scene, for the automatic camera, the ground and the turntable. */
#pragma once

#include "scene/stage.h"

/* `aspect` is the picture's width over its height. With `exactly`, models of one frame are fetched
 * and measured by their splats; otherwise, like sequences, by their boxes. */
bool survey_scene(Survey *survey, Scene *scene, double aspect, bool exactly, Error *err);

/* The same for each world in the scene's table, with stage_rehearse(). */
bool survey_worlds(Survey *surveys, Scene *scene, double aspect, bool exactly, Error *err);
