/* What its neighbours say of the surface at each point of a leaf. Private to this folder.
 * Sets of lanes are words with a bit for each. */
#pragma once

#include "splat/kdtree.h"

enum { PATCH_NEIGHBOURS = 24 };

/* Far parts of a cloud need only be sketched. */
#define PATCH_COARSENESS 1.0f

typedef struct Patches {
    /* Squared distances: of the third neighbour, the middle one and the last. */
    float near[LANES], middle[LANES], reach[LANES];
    Lanes3 normal;          /* of either sign */
    float roughness[LANES]; /* the share of the neighbours' squared distance that lies along it */
    float doubt[LANES]; /* near zero if they make a sheet; high for a ball, as in noise, or a thread
                         */
} Patches;

/* Fits a plane at each of these lanes. */
void patches_fit(Patches *out, const KdTree *tree, const KdLeaf *leaf, uint32_t lanes);

/* The radius of a disc at each point, such that they close the surface. Points that lie on no
 * surface get no more than a few times `typical`. `fitted` has all lanes' planes, or is NULL. */
void patches_size(float radii[LANES], const KdTree *tree, const KdLeaf *leaf, const Lanes3 *normals,
                  const Patches *fitted, float typical);
