// A tinted material differs from its original in one value, so it needs no program of its own.
import { Color, type ColorRepresentation, InstancedMesh, type Material, Mesh, type Object3D } from 'three'
import { withCorners } from '../load/build-geometries.ts'
import type { DisposeScope } from '../load/dispose-scope.ts'
import { deriveMaterial } from '../webgl/material-patches.ts'
import { copyShadowSettings, disposeOfIndex } from '../webgl/objects.ts'
import type { Part } from './merged-draws.ts'

function tinted(original: Material, tint: ColorRepresentation, scope: DisposeScope): Material {
  const material = deriveMaterial(original)
  Reflect.set(material, 'color', new Color(tint))
  scope.add(() => material.dispose())
  return material
}

/** Tints an object that is drawn by itself, and all below it, until `scope` ends. */
export function tintObject(object: Object3D, tint: ColorRepresentation, scope: DisposeScope): void {
  object.traverse((below) => {
    const mesh = below as Mesh
    const original = mesh.material
    if (!original || Array.isArray(original)) return
    const material = tinted(original, tint, scope)
    mesh.material = material
    scope.add(() => {
      if (mesh.material === material) mesh.material = original
    })
  })
}

function meshOfPart({ geometry, corners, instances }: Part, material: Material, scope: DisposeScope): Mesh {
  if (instances) {
    const mesh = new InstancedMesh(geometry, material, instances.length)
    for (const [i, matrix] of instances.entries()) mesh.setMatrixAt(i, matrix)
    scope.add(() => mesh.dispose())
    return mesh
  }
  if (!corners) return new Mesh(geometry, material)
  const own = withCorners(geometry, corners)
  scope.add(() => disposeOfIndex(own))
  return new Mesh(own, material)
}

/** Draws a part of a merged mesh by itself, tinted, until `scope` ends. */
export function drawTinted(part: Part, tint: ColorRepresentation, scope: DisposeScope): Mesh {
  const source = part.mesh
  const mesh = meshOfPart(part, tinted(source.material as Material, tint, scope), scope)
  copyShadowSettings(source, mesh)
  mesh.applyMatrix4(source.matrix)
  source.parent?.add(mesh)
  mesh.updateWorldMatrix(false, false)
  scope.add(() => mesh.removeFromParent())
  return mesh
}
