import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, posix } from 'node:path'
import { type Document, NodeIO, VertexLayout } from '@gltf-transform/core'
import { ALL_EXTENSIONS } from '@gltf-transform/extensions'

const uint32s = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer)

function chunk(type: string, bytes: Uint8Array, padding: number): Buffer {
  const body = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, padding)])
  return Buffer.concat([uint32s(body.length), Buffer.from(type), body])
}

/**
 * Writes a .glb that refers to its images, where glTF-Transform would copy them into each file that uses them.
 * Like `path`, each texture's URI is given from the working folder.
 */
export async function saveLinkedGlb(document: Document, path: string): Promise<void> {
  const io = new NodeIO().setVertexLayout(VertexLayout.SEPARATE).registerExtensions(ALL_EXTENSIONS)
  const { json, resources } = await io.writeJSON(document)
  for (const image of json.images ?? []) image.uri = posix.relative(posix.dirname(path), image.uri as string)
  const [buffer] = json.buffers ?? []
  const binary = resources[buffer.uri as string]
  buffer.uri = undefined
  const chunks = Buffer.concat([chunk('JSON', Buffer.from(JSON.stringify(json)), 0x20), chunk('BIN\0', binary, 0)])
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, Buffer.concat([Buffer.from('glTF'), uint32s(2, 12 + chunks.length), chunks]))
}
