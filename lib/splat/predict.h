/* Coding the splats of some clusters of a model, whose headers and palettes are all in place. A
 * coder that reads sets the splats' words; one that writes leaves the model as it is. */
#pragma once

#include "splat/model.h"
#include "splat/residuals.h"

enum { LEAVES_ABREAST = 8 };

/* Up to that many leaves, by turns. Each splat is predicted from its voxel and a neighbour. */
void predict_leaves(Coder *coder, const Model *model, const Cluster *const *clusters, size_t count,
                    const Lattice *lattice);

/* Each splat is predicted from those of the cluster's children, which must be in place too. */
void predict_parent(Coder *coder, const Model *model, const Cluster *cluster,
                    const Lattice *lattice);
