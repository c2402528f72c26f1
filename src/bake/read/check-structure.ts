import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core'
import { BakeError } from '../bake-error.ts'
import { KNOWN_EXTENSIONS } from '../extensions/extensions.ts'
import { LIMITS } from '../limits.ts'

/** Refuses a file of another version, or one that needs an extension that the bake cannot read. */
export function checkVersion(json: GLTF.IGLTF, label: string): void {
  const version = json.asset?.version
  if (version === undefined) {
    throw new BakeError(`${label} is JSON but not glTF: it has no asset version. Export it again.`)
  }
  if (!String(version).startsWith('2')) throw new BakeError(`${label} is glTF ${version}. Export it again as glTF 2.0.`)
  const unknown = json.extensionsRequired?.find((name) => !KNOWN_EXTENSIONS.has(name))
  if (unknown) throw new BakeError(`${label} requires the unknown extension ${unknown}. Export it without that.`)
}

function checkHierarchy({ nodes = [], scenes = [], meshes = [] }: GLTF.IGLTF, label: string): void {
  if (nodes.length > LIMITS.nodes) {
    throw new BakeError(
      `${label} has ${nodes.length} nodes, and the limit is ${LIMITS.nodes}. Export it as several files.`,
    )
  }
  const refuse = (node: number, cause: string): never => {
    throw new BakeError(`${label}: node "${nodes[node]?.name ?? node}" ${cause}`)
  }
  const parents = new Map<number, number>()
  for (const root of scenes.flatMap((scene) => scene.nodes ?? [])) {
    if (!nodes[root]) refuse(root, 'is in a scene but does not exist. Export the file again.')
  }
  nodes.forEach((node, index) => {
    if (node.mesh !== undefined && !meshes[node.mesh]) {
      refuse(index, 'uses a mesh that does not exist. Export the file again.')
    }
    const numbers = [node.matrix, node.translation, node.rotation, node.scale].flatMap((each) => each ?? [])
    if (!numbers.every(Number.isFinite)) {
      refuse(index, 'has a transform that is NaN or infinite. Reset it, and export again.')
    }
    for (const child of node.children ?? []) {
      if (!nodes[child]) refuse(index, 'has a child that does not exist. Export the file again.')
      if (parents.has(child)) refuse(child, 'has two parents, or is part of a cycle. Export the file again.')
      parents.set(child, index)
    }
  })
  nodes.forEach((_, index) => {
    let depth = 0
    for (let above = parents.get(index); above !== undefined; above = parents.get(above)) {
      if (above === index) refuse(index, 'is its own ancestor: the nodes form a cycle. Export the file again.')
      depth++
      if (depth > LIMITS.depth) {
        refuse(index, `is in a cycle or nested over ${LIMITS.depth} deep. Flatten the hierarchy.`)
      }
    }
  })
}

function checkRanges({ json, resources }: JSONDocument, label: string): void {
  const { buffers = [], bufferViews = [], accessors = [], meshes = [] } = json
  const refuse = (what: string): never => {
    throw new BakeError(
      `${label}: ${what} is out of range, so the file or its .bin is truncated or damaged. Export it again.`,
    )
  }
  const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0
  bufferViews.forEach((bufferView, index) => {
    const packed = bufferView.extensions?.EXT_meshopt_compression as GLTF.IBufferView | undefined
    const { buffer, byteOffset = 0, byteLength } = packed ?? bufferView
    const size = buffers[buffer] ? (resources[buffers[buffer].uri ?? GLB_BUFFER]?.length ?? 0) : 0
    if (!isCount(byteOffset) || !isCount(byteLength) || byteOffset + byteLength > size) refuse(`buffer view ${index}`)
  })
  accessors.forEach(({ bufferView, byteOffset = 0, count, type, componentType }, index) => {
    if (!isCount(count) || !isCount(byteOffset) || count > LIMITS.elements) refuse(`accessor ${index}`)
    if (bufferView === undefined) return
    const stored = bufferViews[bufferView]
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType)
    if (!stored || byteOffset + (count - 1) * (stored.byteStride ?? size) + size > stored.byteLength) {
      refuse(`accessor ${index}`)
    }
  })
  for (const { attributes, indices } of meshes.flatMap((mesh) => mesh.primitives)) {
    for (const index of [...Object.values(attributes), indices]) {
      if (index !== undefined && !accessors[index]) refuse(`accessor ${index}`)
    }
  }
}

/** An accessor with no data may declare any number of instances in a few bytes. */
function checkInstances({ nodes = [], accessors = [] }: GLTF.IGLTF, label: string): void {
  const instances = nodes.reduce((sum, node) => {
    const batch = node.extensions?.EXT_mesh_gpu_instancing as { attributes?: Record<string, number> } | undefined
    return sum + Math.max(0, ...Object.values(batch?.attributes ?? {}).map((index) => accessors[index]?.count ?? 0))
  }, 0)
  if (instances <= LIMITS.meshes) return
  throw new BakeError(
    `${label} has ${instances} instances, and the limit is ${LIMITS.meshes}. Export it as several files.`,
  )
}

/** Refuses what would make glTF-Transform loop, exhaust memory or silently read the wrong bytes. */
export function checkStructure(document: JSONDocument, label: string): void {
  checkHierarchy(document.json, label)
  checkRanges(document, label)
  checkInstances(document.json, label)
}
