// A tinted material differs from its original in one value, so it needs no program of its own.
import { Color, type ColorRepresentation, InstancedMesh, type Material, Mesh, type Object3D } from 'three'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Backend } from '../backend.ts'
import { withCorners } from '../model/build-geometries.ts'
import { copyShadowSettings, disposeOfIndex } from '../scene/objects.ts'
import type { Part } from './merged-draws.ts'

function tinted(backend: Backend, original: Material, tint: ColorRepresentation, scope: DisposeScope): Material {
  const material = backend.deriveMaterial(original)
  Reflect.set(material, 'color', new Color(tint))
  scope.add(() => material.dispose())
  return material
}

/** Tints an object that is drawn by itself, and all below it, until `scope` ends. */
export function tintObject(backend: Backend, object: Object3D, tint: ColorRepresentation, scope: DisposeScope): void {
  object.traverse((below) => {
    const mesh = below as Mesh
    const original = mesh.material
    if (!original || Array.isArray(original)) return
    const material = tinted(backend, original, tint, scope)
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
export function drawTinted(backend: Backend, part: Part, tint: ColorRepresentation, scope: DisposeScope): Mesh {
  const source = part.mesh
  const mesh = meshOfPart(part, tinted(backend, source.material as Material, tint, scope), scope)
  copyShadowSettings(source, mesh)
  mesh.applyMatrix4(source.matrix)
  source.parent?.add(mesh)
  mesh.updateWorldMatrix(false, false)
  scope.add(() => mesh.removeFromParent())
  return mesh
}
