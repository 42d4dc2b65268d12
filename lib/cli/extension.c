#include "cli/extension.h"

#include "base/memory.h"
#include "base/words.h"

#define VIDEOS "y4m|mp4|m4v|mov|mkv|webm|avi|gif|mpg|mpeg|ogv|wmv|flv|mxf"
#define PICTURES "png|exr|pfm|jpg|jpeg|jxl|tif|tiff|webp|avif|heic|bmp|tga|ppm|hdr|dpx|dds|psd"
#define SHAPES "ply|stl|obj|glb|gltf|fbx|dae|3mf|usd|usdz|xyz|las|laz|e57|pcd|spz"

bool extension_format(int *format, const Tool *tool, const char *path, Error *err)
{
    const char *dot = path ? strrchr(path, '.') : NULL, *extension = dot ? dot + 1 : "";
    /* The heat map of two pictures is a PNG. */
    const char *written = tool->formats ? tool->formats : tool->compares ? "png" : "stream";
    const int place = words_find(written, extension);
    const bool is_video = words_find(VIDEOS, extension) >= 0;
    *format = GREATER(place, 0);
    if (place < 0 && words_find(SHAPES, extension) >= 0)
        return fail(err,
                    "%s: this stage writes no %s; sdf-mesh writes ply, stl, obj and glb, and "
                    "splat-convert ply and csv",
                    path, extension);
    if (place >= 0 || (!is_video && words_find(PICTURES, extension) < 0))
        return true;

    if (words_find(written, "png") < 0)
        return fail(err, "%s: this stage writes no picture; splat-render | splat-taa makes one",
                    path);
    if (is_video && words_find(written, "y4m") >= 0)
        return fail(err, "%s: it cannot write %s; give -f y4m, and pipe that to ffmpeg -i - %s",
                    path, extension, path);
    return fail(err, "%s: it cannot write %s; name a .png, and convert that", path, extension);
}
