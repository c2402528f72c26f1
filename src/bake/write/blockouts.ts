import type { Material, Node } from '@gltf-transform/core'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { Box } from '../../format/space.ts'
import { generateBlockout, paintAndMerge } from '../blockout/generate.ts'
import type { Painter } from '../blockout/paint.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { hasTriangles, isInCloseup, type MeshInstance } from '../zone/mesh-instance.ts'
import { writeDraws } from './draws.ts'
import type { ModelWriter } from './model-writer.ts'

/** Adds the blockouts of a zone's chunks. Each method returns what it added, painted, for capturing skyboxes. */
export interface BlockoutWriter {
  addAuthored(chunk: Node, instances: readonly MeshInstance[]): Geometry[]
  addGenerated(chunk: Node, instances: readonly MeshInstance[], bounds: Box): Geometry[]
}

type AlphaMode = 'OPAQUE' | 'BLEND'

export function createBlockoutWriter(writer: ModelWriter, paint: Painter): BlockoutWriter {
  const materials: Partial<Record<AlphaMode, Material>> = {}
  function materialFor(alphaMode: AlphaMode): Material {
    materials[alphaMode] ??= writer.document
      .createMaterial('blockout')
      .setDoubleSided(true)
      .setAlphaMode(alphaMode)
      .setExtras({ [BAKED_KEY]: { shader: 'blockout' } satisfies BakedMaterial })
    return materials[alphaMode]
  }

  return {
    addAuthored(chunk, instances) {
      const authored = instances.filter((instance) => instance.drawn === 'blockout' && hasTriangles(instance))
      writeDraws(writer, chunk, authored, new Map())
      return authored.length > 0 ? [paintAndMerge(authored, paint)] : []
    },
    addGenerated(chunk, instances, bounds) {
      const { opaque, seeThrough } = generateBlockout(instances.filter(isInCloseup), bounds, paint)
      const painted: Geometry[] = []
      if (opaque) {
        writer.addPlaced(chunk, opaque, materialFor('OPAQUE'))
        painted.push(withFullAlpha(opaque))
      }
      if (seeThrough) {
        writer.addPlaced(chunk, seeThrough, materialFor('BLEND'))
        painted.push(seeThrough)
      }
      return painted
    },
  }
}

/** A capture leaves out what has a low alpha, and an opaque blockout is drawn whatever its alpha. */
function withFullAlpha(geometry: Geometry): Geometry {
  const values = geometry.attributes.COLOR_0.values.map((value, i) => (i % 4 === 3 ? 1 : value))
  return { ...geometry, attributes: { ...geometry.attributes, COLOR_0: { size: 4, values } } }
}
