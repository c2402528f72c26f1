import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import type { Document } from '@gltf-transform/core'
import { BakeError } from '../bake-error.ts'
import { applyExtensionsAndRules, prepareJson } from '../extensions/extensions.ts'
import { indexDocument } from '../extensions/indexed.ts'
import type { LeftOut } from '../extensions/left-out.ts'
import { openBuilding } from '../ifc/open-building.ts'
import { LIMITS } from '../limits.ts'
import type { SourceFile } from '../sources.ts'
import type { Rule } from '../zone/rules.ts'
import { checkStructure, checkVersion } from './check-structure.ts'
import { openContainer } from './container.ts'
import { io } from './io.ts'
import { normaliseJson } from './normalise-json.ts'
import { resolveUri } from './resolve-uri.ts'

export interface SourceModel {
  document: Document
  /** The program that wrote it. */
  generator: string
  /** The hash of the file and of all that it refers to. */
  hash: string
  /** The stamp of each of those files, by path, taken before it was read. */
  stamps: Record<string, string>
  leftOut: LeftOut[]
  /** The indices of the rules that matched something in it. */
  matchedRules: number[]
}

/** Changes whenever the file is written or replaced. */
export function stampOf(path: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(path)
    return `${size}:${mtimeMs}:${ctimeMs}`
  } catch {
    return 'missing'
  }
}

export function refuseLfsPointer(bytes: Buffer, label: string): void {
  if (bytes.toString('latin1', 0, 23) === 'version https://git-lfs') {
    throw new BakeError(`${label} is a Git LFS pointer, not the file itself. Run \`git lfs pull\`.`)
  }
}

function checkMeshes(document: Document, label: string): void {
  for (const mesh of document.getRoot().listMeshes()) {
    const refuse = (cause: string): never => {
      throw new BakeError(`${label}: mesh "${mesh.getName()}" ${cause}`)
    }
    for (const primitive of mesh.listPrimitives()) {
      const position = primitive.getAttribute('POSITION')
      const count = position?.getCount() ?? 0
      // glTF says to skip a primitive with no positions.
      if (!position || count === 0 || primitive.getIndices()?.getCount() === 0) {
        primitive.dispose()
        continue
      }
      if (position.getElementSize() !== 3) refuse('has positions that are not 3D. Export it again.')
      if (!position.getArray()?.every(Number.isFinite)) {
        refuse('has NaN or infinite positions. Delete or reset those vertices, and export again.')
      }
      const indices = primitive.getIndices()?.getArray()
      if (indices?.some((index: number) => !(index >= 0 && index < count))) {
        refuse('has indices that are out of range. Export it again.')
      }
      if (primitive.listAttributes().some((attribute) => attribute.getCount() < count)) {
        refuse('has an attribute with fewer values than it has vertices. Export it again.')
      }
    }
    if (mesh.listPrimitives().length === 0) mesh.dispose()
  }
}

/** Reads a source file with its buffers and images, and refuses it with the cause if it is not sound. */
export async function readModel(source: SourceFile, rules: readonly Rule[]): Promise<SourceModel> {
  const hash = createHash('sha256')
  const stamps: Record<string, string> = {}
  async function read(path: string, label: string): Promise<Uint8Array<ArrayBuffer>> {
    stamps[path] = stampOf(path)
    const info = await stat(path)
    if (!info.isFile()) throw new BakeError(`${label} is not a file. Export the model again.`)
    if (info.size > LIMITS.fileMB * 2 ** 20) {
      throw new BakeError(`${label} is over the limit of ${LIMITS.fileMB} MB. Export it as several files.`)
    }
    const bytes = await readFile(path)
    refuseLfsPointer(bytes, label)
    hash.update(bytes)
    return bytes
  }

  const opened = openContainer(await read(source.path, source.label), source.label)
  const { json, resources } = opened
  normaliseJson(json, source.label)
  checkVersion(json, source.label)
  json.asset.version = '2.0'
  prepareJson(json)
  for (const [index, resource] of [...(json.buffers ?? []), ...(json.images ?? [])].entries()) {
    const { uri } = resource
    if (uri === undefined) continue
    const inline = uri.startsWith('data:')
    resource.name ||= inline ? '' : uri
    resource.uri = `resource-${index}`
    resources[resource.uri] = new Uint8Array(
      inline
        ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
        : await read(resolveUri(uri, source), `${source.label}: "${uri}"`),
    )
  }
  checkStructure(opened, source.label)
  const document = await io.readJSON(opened)
  const indexed = indexDocument(document, json)
  checkMeshes(document, source.label)
  const generator = String(json.asset.generator ?? '')
  const applied = await applyExtensionsAndRules(indexed, rules)
  // After the rules, which win over it.
  openBuilding(document, generator)
  return { document, generator, hash: hash.digest('hex'), stamps, ...applied }
}
