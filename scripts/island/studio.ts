import type { Material, Mesh, Node, Texture } from '@gltf-transform/core'
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js'
import { saveLinkedGlb } from '../art/linked-glb.ts'
import { createModel, type ModelBuilder, type Placement } from '../art/model.ts'
import { join, type Shapes } from './shapes.ts'
import { splitBySurface } from './surfaces/finish.ts'
import { mapFileOf } from './surfaces/maps.ts'
import { SURFACES, type SurfaceName } from './surfaces/surfaces.ts'

/** A model with the island's materials. */
export interface Studio extends ModelBuilder {
  /** Adds shapes as one object. `paint` names the material of those that have no surface. */
  put(name: string, shapes: Shapes, placement?: Placement & { paint?: string }): Node
  /** Adds shapes that shine in a colour, and are not solid. */
  glow(name: string, shapes: Shapes, colour: string, placement?: Placement): Node
}

export function createStudio(): Studio {
  const model = createModel()
  const root = model.document.getRoot()
  const existing = (name: string): Material | undefined => root.listMaterials().find((each) => each.getName() === name)
  const painted = (name: string): Material => existing(name) ?? model.material('#fff').setName(name)

  function glowing(colour: string): Material {
    const material = model.material(colour).setName(`Glow ${colour}`)
    const [r, g, b] = material.getBaseColorFactor()
    return material.setEmissiveFactor([r, g, b]).setBaseColorFactor([r / 8, g / 8, b / 8, 1])
  }

  function surfaced(name: SurfaceName): Material {
    // Only the URI is saved, but glTF-Transform gives none to a texture with no bytes.
    const linked = (uri: string): Texture =>
      model.document.createTexture().setURI(uri).setMimeType('image/jpeg').setImage(new Uint8Array(1))
    return painted(name)
      .setRoughnessFactor(SURFACES[name].roughness)
      .setBaseColorTexture(linked(mapFileOf(name, 'colour')))
      .setNormalTexture(linked(mapFileOf(name, 'normal')))
  }

  function meshOf(shapes: Shapes, paint: string): Mesh {
    const [mesh, ...others] = splitBySurface(join(shapes)).map(([surface, part]) =>
      surface
        ? model.mesh(mergeVertices(part), existing(surface) ?? surfaced(surface))
        : model.mesh(part, painted(paint)),
    )
    for (const other of others) {
      mesh.addPrimitive(other.listPrimitives()[0])
      other.dispose()
    }
    return mesh
  }

  return {
    ...model,
    put: (name, shapes, placement) => model.add(name, meshOf(shapes, placement?.paint ?? 'Paint'), placement),
    glow: (name, shapes, colour, placement) =>
      model.add(`${name}-nocol`, model.mesh(join(shapes), existing(`Glow ${colour}`) ?? glowing(colour)), placement),
    save: (path) => (root.listTextures().length > 0 ? saveLinkedGlb(model.document, path) : model.save(path)),
  }
}
