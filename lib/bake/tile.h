/* Making the facets of one tile of a shell. Private to this folder. */
#pragma once

#include "bake/shell.h"

enum { TILE_CELLS = 32 };

/* One cluster of one exhibit. */
typedef struct Portion {
    uint32_t exhibit, cluster;
} Portion;

typedef struct Tile {
    int corner[3]; /* in cells */
    const Portion *portions;
    size_t portion_count;
    ShellParts parts; /* its cells count facets from its own first */
} Tile;

/* What a thread keeps from tile to tile. */
typedef struct Workbench Workbench;

Workbench *workbench_create(Error *err);
void workbench_free(Workbench *bench);

/* Fills `parts`, and the shell's bricks within the tile, whose `firsts` count from its own first.
 */
bool tile_build(Tile *tile, Shell *shell, Workbench *bench, const ShellRequest *request,
                Error *err);
