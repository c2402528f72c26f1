import type { Document, Material, Mesh, Primitive, TypedArray } from '@gltf-transform/core'
import { createAccessor } from '../write/primitive.ts'
import type { Geometry } from './geometry.ts'

/** Puts a geometry into a source document exactly as it is. */
export function createPlainPrimitive(document: Document, { attributes, indices }: Geometry): Primitive {
  const primitive = document.createPrimitive().setIndices(createAccessor(document, indices as TypedArray, 1))
  for (const [name, { values, size }] of Object.entries(attributes)) {
    primitive.setAttribute(name, createAccessor(document, values as TypedArray, size))
  }
  return primitive
}

export const createMesh = (document: Document, geometry: Geometry, material: Material | null): Mesh =>
  document.createMesh().addPrimitive(createPlainPrimitive(document, geometry).setMaterial(material))
