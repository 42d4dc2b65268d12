#include "formats/import.h"
#include "fuzz.h"

enum { MESH_RESOLUTION = 20 };

bool fuzz_import(Input *in, bool is_mesh, Error *err)
{
    Import import = {.options =
                         &(ImportOptions){.fineness.resolution = is_mesh ? MESH_RESOLUTION : 0},
                     .report = &(Report){0}};
    const bool ok = import_file(&import, in, err)
                    && place_head(&import.head, &(Placement){.scale = 1}, in->name, err);
    fuzz_expect(!ok || import.points.count > 0, "an import has splats");
    fuzz_expect(!ok || splats_are_possible(import.points.splats, import.points.count),
                "the next stage accepts an import's splats");
    points_free(&import.points);
    return ok;
}
