"""Renders the quads that `openvdb` wrote with Cycles, to a 1280x720 PNG.

    blender -b --factory-startup -P trace.py -- QUADS SAMPLES PNG

The clay is matte, under a sun and a plain sky, with one bounce, and no denoising or adaptive
sampling. The camera is `at=0,0,2.45 look=0,0,0 fov=40`.
"""
import math
import os
import sys

import bpy
import numpy as np
from mathutils import Vector


def load_mesh(path):
    with open(path, "rb") as file:
        vertex_count, quad_count = map(int, np.fromfile(file, "<u8", 2))
        vertices = np.fromfile(file, "<f4", 3 * vertex_count)
        corners = np.fromfile(file, "<i4", 4 * quad_count).reshape(-1, 4)[:, ::-1].ravel()
    mesh = bpy.data.meshes.new("sculpt")
    mesh.vertices.add(vertex_count)
    mesh.vertices.foreach_set("co", vertices)
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.add(quad_count)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 4, dtype="i4"))
    mesh.polygons.foreach_set("loop_total", np.full(quad_count, 4, "i4"))
    mesh.update(calc_edges=True)
    return mesh


def make_clay():
    material = bpy.data.materials.new("clay")
    material.use_nodes = True
    tree = material.node_tree
    matte = tree.nodes.new("ShaderNodeBsdfDiffuse")
    matte.inputs["Color"].default_value = 0.58, 0.24, 0.14, 1
    tree.links.new(matte.outputs[0], tree.nodes["Material Output"].inputs[0])
    return material


def set_stage(scene, mesh):
    """Changes what a new file holds: a cube, a light and a camera."""
    scene.objects["Cube"].data = mesh
    mesh.materials.append(make_clay())

    scene.objects["Light"].data.type = "SUN"
    sun = scene.objects["Light"]
    sun.rotation_euler = Vector((1, 2, 2)).to_track_quat("Z", "Y").to_euler()
    sun.data.energy, sun.data.angle = math.pi, math.radians(0.5)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 0.4, 0.4, 0.4, 1

    camera = scene.objects["Camera"]
    camera.location, camera.rotation_euler = (0, 0, 2.45), (0, 0, 0)
    camera.data.sensor_fit, camera.data.angle_y = "VERTICAL", math.radians(40)


def main():
    quads, samples, picture = sys.argv[sys.argv.index("--") + 1 :]
    scene = bpy.context.scene
    set_stage(scene, load_mesh(quads))
    scene.render.engine, scene.render.filepath = "CYCLES", os.path.abspath(picture)
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.view_settings.view_transform = "Standard"
    scene.cycles.device, scene.cycles.samples = "CPU", int(samples)
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.max_bounces = scene.cycles.diffuse_bounces = 1
    bpy.ops.render.render(write_still=True)


main()
