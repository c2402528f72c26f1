import type { Material, Node } from '@gltf-transform/core'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { Blockout } from '../blockout/generate.ts'
import type { Geometry } from '../mesh/geometry.ts'
import type { ModelWriter } from './model-writer.ts'

/** Adds a generated blockout under a node. Returns what it added, for capturing skyboxes. */
export type BlockoutWriter = (parent: Node, blockout: Blockout) => Geometry[]

type AlphaMode = 'OPAQUE' | 'BLEND'

/** Any error above 0 has its normals stored coarsely. */
const ERROR = 0.01

/** `step` is that of its positions, if it need not meet a close-up. */
export function createBlockoutWriter(writer: ModelWriter, step?: number): BlockoutWriter {
  const materials: Partial<Record<AlphaMode, Material>> = {}
  function materialFor(alphaMode: AlphaMode): Material {
    materials[alphaMode] ??= writer.document
      .createMaterial('blockout')
      .setDoubleSided(true)
      .setAlphaMode(alphaMode)
      .setExtras({ [BAKED_KEY]: { shader: 'blockout' } satisfies BakedMaterial })
    return materials[alphaMode]
  }

  return (parent, { opaque, seeThrough }) => {
    const painted: Geometry[] = []
    if (opaque) {
      writer.addPlaced(parent, opaque, materialFor('OPAQUE'), { error: ERROR, step })
      painted.push(withFullAlpha(opaque))
    }
    if (seeThrough) {
      writer.addPlaced(parent, seeThrough, materialFor('BLEND'), { error: ERROR, step })
      painted.push(seeThrough)
    }
    return painted
  }
}

/** A capture leaves out what has a low alpha, and an opaque blockout is drawn whatever its alpha. */
function withFullAlpha(geometry: Geometry): Geometry {
  const values = geometry.attributes.COLOR_0.values.map((value, i) => (i % 4 === 3 ? 1 : value))
  return { ...geometry, attributes: { ...geometry.attributes, COLOR_0: { size: 4, values } } }
}
