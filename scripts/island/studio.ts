import type { Material, Node } from '@gltf-transform/core'
import { createModel, type ModelBuilder, type Placement } from '../art/model.ts'
import { join, type Shapes } from './shapes.ts'

/** A model with the island's materials. */
export interface Studio extends ModelBuilder {
  /** Adds shapes as one object. */
  put(name: string, shapes: Shapes, placement?: Placement): Node
  /** Adds shapes that shine in a colour, and are not solid. */
  glow(name: string, shapes: Shapes, colour: string, placement?: Placement): Node
}

/** `paint` names the material of all that does not glow. */
export function createStudio(paint = 'Paint'): Studio {
  const model = createModel()
  const materials = new Map<string, Material>()
  function materialOf(glow = ''): Material {
    if (!materials.has(glow)) {
      const material = model.material(glow || '#fff').setName(glow ? `Glow ${glow}` : paint)
      const [r, g, b] = material.getBaseColorFactor()
      materials.set(
        glow,
        glow ? material.setEmissiveFactor([r, g, b]).setBaseColorFactor([r / 8, g / 8, b / 8, 1]) : material,
      )
    }
    return materials.get(glow) as Material
  }
  return {
    ...model,
    put: (name, shapes, placement) => model.add(name, model.mesh(join(shapes), materialOf()), placement),
    glow: (name, shapes, colour, placement) =>
      model.add(`${name}-nocol`, model.mesh(join(shapes), materialOf(colour)), placement),
  }
}
