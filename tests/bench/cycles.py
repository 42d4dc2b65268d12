"""Renders one scene with Impasto and with Blender's Cycles, and prints how far apart they are.

    blender -b -P tests/bench/cycles.py -- SCENE FOLDER [OPTION]...

The tools must be on the PATH. Each `model NAME file=X.vq` is built from X.sdf, beside the scene,
which gives its own `grid`; its finish is that of its first edit. The scene may have instances, a
matte ground, a camera, a plain sky, suns and lamps, with no keys by frame. FOLDER keeps what Cycles
made for as long as the inputs hold, and gets both pictures, and side by side with their difference.
"""
import argparse
import hashlib
import math
import shlex
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

CREASE = math.radians(40)
DIFFERENCE_GAIN = 4


def parse_options():
    parser = argparse.ArgumentParser(prog="cycles.py", description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="480x300")
    parser.add_argument("--samples", type=int, default=256, help="of Cycles")
    parser.add_argument("--bounces", type=int, default=0, help="of Cycles; 0 is direct light")
    parser.add_argument("--render", default="splat-render", help="the pipe from scene to frames")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])
    options.width, options.height = map(int, options.size.split("x"))
    options.folder = options.folder.resolve()
    return options


def statements(text):
    """Each line's word, its name or None, and its keys."""
    for line in text.splitlines():
        words = line.split()
        if words and not words[0].startswith("#"):
            names = [word for word in words[1:] if "=" not in word] + [None]
            yield words[0], names[0], dict(word.split("=") for word in words if "=" in word)


def number(keys, key, default):
    return float(keys.get(key, default))


def vector(keys, key, default):
    parts = [float(part) for part in keys.get(key, default).split(",")]
    return Vector(parts * (3 // len(parts)))


def colour(keys, key="color"):
    digits = keys.get(key, "fff").lstrip("#")
    digits = digits if len(digits) == 6 else "".join(2 * digit for digit in digits)
    parts = [byte / 255 for byte in bytes.fromhex(digits)]
    return [((c + 0.055) / 1.055) ** 2.4 if c > 0.04045 else c / 12.92 for c in parts]


def run(command, folder):
    subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, check=True)


def add_object(data):
    thing = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def make_material(keys):
    """Its colour is that of the vertices, times the object's."""
    material = bpy.data.materials.new("finish")
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    tinted = nodes.new("ShaderNodeVectorMath")
    tinted.operation = "MULTIPLY"
    link(nodes.new("ShaderNodeVertexColor").outputs["Color"], tinted.inputs[0])
    link(nodes.new("ShaderNodeObjectInfo").outputs["Color"], tinted.inputs[1])

    gloss, metal = number(keys, "gloss", 0), number(keys, "metal", 0)
    if gloss or metal:
        surface = nodes["Principled BSDF"]
        surface.distribution = "MULTI_GGX" if metal else "GGX"
        surface.inputs["Roughness"].default_value = 1 - 0.95 * gloss
        surface.inputs["Metallic"].default_value = metal
    else:
        surface = nodes.new("ShaderNodeBsdfDiffuse")
    glow, both = nodes.new("ShaderNodeEmission"), nodes.new("ShaderNodeAddShader")
    glow.inputs["Strength"].default_value = number(keys, "glow", 0)
    for shader, socket in zip((surface, glow), both.inputs):
        link(tinted.outputs[0], shader.inputs[0])
        link(shader.outputs[0], socket)
    link(both.outputs[0], nodes["Material Output"].inputs[0])
    return material


def load_mesh(sculpt, folder):
    run(f"sdf-eval --emit bricks {shlex.quote(str(sculpt))} | sdf-mesh -o mesh.ply", folder)
    bpy.ops.import_mesh.ply(filepath=str(folder / "mesh.ply"))
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    mesh.use_auto_smooth, mesh.auto_smooth_angle = True, CREASE
    edits = (keys for word, _, keys in statements(sculpt.read_text()) if word == "add")
    mesh.materials.append(make_material(next(edits)))
    return mesh


def add_instance(mesh, keys):
    thing = add_object(mesh)
    thing.location, thing.scale = vector(keys, "at", "0"), vector(keys, "scale", "1")
    thing.rotation_euler = Euler(vector(keys, "rotate", "0") * math.radians(1))
    thing.color = colour(keys, "tint") + [1]


def add_ground(keys):
    mesh = bpy.data.meshes.new("ground")
    corners = [(1e3 * x, 0, 1e3 * z) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    mesh.from_pydata(corners, [], [range(4)])
    mesh.vertex_colors.new()
    mesh.materials.append(make_material({}))
    add_instance(mesh, {"at": keys["at"], "tint": keys["color"]})


def add_camera(keys):
    camera = bpy.context.scene.camera = add_object(bpy.data.cameras.new("camera"))
    camera.location = vector(keys, "at", "0")
    back = (camera.location - vector(keys, "look", "0")).normalized()
    right = vector(keys, "up", "0,1,0").cross(back).normalized()
    camera.rotation_euler = Matrix((right, back.cross(right), back)).transposed().to_euler()
    camera.data.sensor_fit, camera.data.angle_y = "VERTICAL", math.radians(float(keys["fov"]))


def add_sky(keys):
    background = bpy.context.scene.world.node_tree.nodes["Background"]
    background.inputs["Color"].default_value = colour(keys) + [1]
    background.inputs["Strength"].default_value = number(keys, "intensity", 1)


def add_sun(keys):
    sun = add_object(bpy.data.lights.new("sun", "SUN"))
    sun.rotation_euler = vector(keys, "from", "0").to_track_quat("Z", "Y").to_euler()
    sun.data.color, sun.data.angle = colour(keys), math.radians(number(keys, "size", 0.5))
    sun.data.energy = math.pi * number(keys, "intensity", 1)


def add_lamp(keys):
    lamp = add_object(bpy.data.lights.new("lamp", "POINT"))
    lamp.location = vector(keys, "at", "0")
    lamp.data.color, lamp.data.shadow_soft_size = colour(keys), number(keys, "radius", 0)
    lamp.data.energy = 4 * math.pi**2 * number(keys, "intensity", 1)


def build_scene(text, sculpts, folder):
    for thing in bpy.data.objects:
        bpy.data.objects.remove(thing)
    add_sky({"intensity": 0})
    meshes = {name: load_mesh(sculpt, folder) for name, sculpt in sculpts.items()}
    adders = dict(ground=add_ground, camera=add_camera, sky=add_sky, sun=add_sun, lamp=add_lamp)
    for word, name, keys in statements(text):
        if word == "instance":
            add_instance(meshes[name], keys)
        elif word not in ("model", "probes"):
            adders[word](keys)


def render_cycles(text, sculpts, options):
    """Like all pictures here, it is linear, with its rows from the bottom."""
    inputs = [text, options.size, options.samples, options.bounces, Path(__file__).read_text()]
    inputs += [sculpt.read_text() for sculpt in sculpts.values()]
    path = options.folder / f"cycles-{hashlib.sha1(repr(inputs).encode()).hexdigest()[:8]}.exr"
    if not path.exists():
        build_scene(text, sculpts, options.folder)
        scene = bpy.context.scene
        scene.render.engine, scene.render.filepath = "CYCLES", str(path)
        scene.render.resolution_x, scene.render.resolution_y = options.width, options.height
        scene.render.image_settings.file_format = "OPEN_EXR"
        cycles = scene.cycles
        cycles.samples = options.samples
        cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = options.bounces
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
        bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(str(path)).pixels[:])
    return pixels.reshape(options.height, options.width, 4)[..., :3]


def render_impasto(text, sculpts, options):
    for sculpt in sculpts.values():
        source, model = shlex.quote(str(sculpt)), shlex.quote(sculpt.stem + ".vq")
        run(f"sdf-eval {source} | splat-cluster | splat-vq -o {model}", options.folder)
    (options.folder / "shot.scene").write_text(text)
    pipe = f"splat-scene shot.scene | {options.render} -s {options.size} | splat-taa -o impasto.pfm"
    run(pipe, options.folder)
    data = (options.folder / "impasto.pfm").read_bytes()[-12 * options.width * options.height :]
    return np.frombuffer(data, "<f4").reshape(options.height, options.width, 3)


def srgb(picture):
    return np.where(picture > 0.0031308, 1.055 * picture ** (1 / 2.4) - 0.055, 12.92 * picture)


def save(picture, path):
    height, width, _ = picture.shape
    image = bpy.data.images.new(path.name, width, height)
    image.pixels = np.dstack([picture.clip(0, 1), np.ones((height, width))]).ravel()
    image.filepath_raw, image.file_format = str(path), "PNG"
    image.save()


def main():
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    text = options.scene.read_text()
    sculpts = {
        name: (options.scene.parent / keys["file"]).with_suffix(".sdf").resolve()
        for word, name, keys in statements(text)
        if word == "model"
    }
    ours = render_impasto(text, sculpts, options).clip(0, 1)
    truth = render_cycles(text, sculpts, options).clip(0, 1)

    difference = 0.5 + DIFFERENCE_GAIN * (srgb(ours) - srgb(truth))
    save(srgb(ours), options.folder / "impasto.png")
    save(srgb(truth), options.folder / "cycles.png")
    save(np.hstack([srgb(ours), srgb(truth), difference]), options.folder / "both.png")
    error, bias = abs(ours - truth).mean() / truth.mean(), ours.mean() / truth.mean() - 1
    print(f"mean error {error:.2%} of the mean radiance; bias {bias:+.2%}")


main()
