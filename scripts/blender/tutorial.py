"""Builds the tutorial's yard and house, exports them as it says, and takes a picture of Blender's window.

fixtures/tutorial.ts has the same objects, for tests.

    blender --factory-startup --python tutorial.py -- <folder for the zones> <picture>
"""
import math
import sys

import bpy
from mathutils import Euler, Vector

FOLDER, PICTURE = sys.argv[sys.argv.index('--') + 1:]


def begin_collection(name):
    bpy.context.scene.collection.children.link(bpy.data.collections.new(name))
    view_layer = bpy.context.view_layer
    view_layer.active_layer_collection = view_layer.layer_collection.children[name]


def finish(name, colour):
    """Names and paints the object that was added last."""
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*colour, 1)
    material.roughness = 0.9
    added = bpy.context.object
    added.name = name
    added.data.materials.append(material)
    return added


def box(name, size, at, colour):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    added = finish(name, colour)
    added.scale = size
    return added


def camera(name, at, target):
    rotation = (Vector(target) - Vector(at)).to_track_quat('-Z', 'Y').to_euler()
    bpy.ops.object.camera_add(location=at, rotation=rotation)
    bpy.context.object.name = name


def build_yard():
    box('Lawn', (20, 16, 0.4), (0, 0, -0.2), (0.2, 0.4, 0.1))
    bpy.ops.object.empty_add(type='ARROWS', location=(0, -3, 0))
    bpy.context.object.name = 'Spawn'
    bpy.ops.mesh.primitive_cylinder_add(radius=2.4, depth=0.05, location=(-4.5, 2, 0))
    finish('Pond-nocol', (0.05, 0.3, 0.6))
    bpy.ops.mesh.primitive_cylinder_add(radius=0.4, depth=0.1, location=(2, 1, 1), rotation=(math.pi / 2, 0, 0))
    bpy.ops.object.transform_apply(location=False)
    finish('Coin-nocol', (0.9, 0.6, 0.05))['coin'] = 1
    sundial = box('Sundial', (0.6, 0.6, 1), (-2, 5, 0.5), (0.6, 0.6, 0.55))
    sundial['title'] = 'The sundial'
    sundial['text'] = 'Cut from one stone in 1742.'
    camera('1 Garden', (0, -5, 1.6), (0, 8, 1.6))
    camera('2 Pond', (-8, -1, 1.6), (-2, 5, 0.5))


def build_house():
    plaster = (0.8, 0.7, 0.55)
    box('Floor', (10, 8, 0.4), (0, 12, -0.2), (0.35, 0.2, 0.1))
    box('Back', (10, 0.3, 3), (0, 16, 1.5), plaster)
    for side in (-1, 1):
        box('Side', (0.3, 8, 3), (5 * side, 12, 1.5), plaster)
        box('Front', (4, 0.3, 3), (3 * side, 8, 1.5), plaster)
    box('Roof', (11, 9, 0.3), (0, 12, 3.15), (0.45, 0.1, 0.06))
    painting = box('Painting', (2, 0.1, 1.2), (3, 15.8, 1.6), (0.05, 0.2, 0.35))
    painting['title'] = 'The harbour at night'
    painting['text'] = 'Oil on canvas.'
    painting['link'] = 'https://example.org/harbour'
    camera('3 Gallery', (2, 11, 1.6), (3, 15.8, 1.6))


def take_picture():
    window = bpy.context.window_manager.windows[0]
    with bpy.context.temp_override(window=window):
        bpy.ops.screen.screenshot(filepath=PICTURE)
        bpy.ops.wm.quit_blender()


bpy.context.preferences.view.show_splash = False
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections])
for zone, build in (('yard', build_yard), ('house', build_house)):
    begin_collection(zone)
    build()
    bpy.ops.export_scene.gltf(
        filepath=f'{FOLDER}/{zone}.glb',
        use_active_collection=True,
        export_extras=True,
        export_cameras=True,
        export_apply=True,
    )

for area in bpy.context.screen.areas:
    if area.type == 'VIEW_3D':
        view = area.spaces.active.region_3d
        view.view_location = (0, 3, 0)
        view.view_rotation = Euler((1.1, 0, 0.5)).to_quaternion()
        view.view_distance = 34
    # The outliner is too short for all the names, so a second one takes the place of the properties.
    if area.type == 'PROPERTIES':
        area.type = 'OUTLINER'
    elif area.type == 'OUTLINER':
        area.type = 'PROPERTIES'
bpy.app.timers.register(take_picture, first_interval=3)
