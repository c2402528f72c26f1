import { GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core'
import { BakeError } from '../bake-error.ts'

const GLB_MAGIC = 0x46546c67
const JSON_CHUNK = 0x4e4f534a
const BIN_CHUNK = 0x004e4942

function parseJson(bytes: Uint8Array, label: string): GLTF.IGLTF {
  const text = new TextDecoder().decode(bytes)
  const refuse = (cause: string): never => {
    throw new BakeError(`${label} ${cause}`)
  }
  if (/^\s*</.test(text)) refuse('is an HTML or XML page, not a model. Download the raw file again.')
  if (text.startsWith('BLENDER')) refuse('is a Blender project, not a model. Use File > Export > glTF 2.0.')
  if (!/^\s*\{/.test(text)) refuse('is not a glTF file. Export it again as glTF 2.0; a .gltf must be UTF-8.')
  try {
    // Some exporters pad a GLB's JSON with zeros where the specification asks for spaces.
    return JSON.parse(text.replace(/\0{1,3}$/, ''))
  } catch (error) {
    return refuse(`is truncated or damaged: its JSON does not parse (${(error as Error).message}). Export it again.`)
  }
}

/** Opens a .glb or .gltf by its content, whatever its extension says. */
export function openContainer(bytes: Uint8Array<ArrayBuffer>, label: string): JSONDocument {
  if (bytes.length === 0) throw new BakeError(`${label} is empty. Export it again.`)
  const reader = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  if (bytes.length < 4 || reader.getUint32(0, true) !== GLB_MAGIC) {
    return { json: parseJson(bytes, label), resources: {} }
  }

  const requireLength = (length: number): void => {
    if (length <= bytes.length) return
    throw new BakeError(`${label} is truncated: it has ${bytes.length} of ${length} bytes. Export or copy it again.`)
  }
  requireLength(20)
  const version = reader.getUint32(4, true)
  if (version !== 2) throw new BakeError(`${label} is glTF ${version}.0. Export it again as glTF 2.0.`)
  const length = reader.getUint32(8, true)
  requireLength(length)
  const chunks = new Map<number, Uint8Array<ArrayBuffer>>()
  for (let at = 12; at + 8 <= length && chunks.size < 2; ) {
    const end = at + 8 + reader.getUint32(at, true)
    requireLength(end)
    // A copy, since typed arrays over the chunk must be aligned.
    chunks.set(reader.getUint32(at + 4, true), new Uint8Array(bytes.subarray(at + 8, end)))
    at = end
  }
  const json = chunks.get(JSON_CHUNK)
  const bin = chunks.get(BIN_CHUNK)
  if (!json) throw new BakeError(`${label} is damaged: it has no JSON chunk. Export it again.`)
  return { json: parseJson(json, label), resources: bin ? { [GLB_BUFFER]: bin } : {} }
}

/** Packs a GLB whose images stay separate files, which glTF-Transform's own writer would embed. */
export function packGlb(json: GLTF.IGLTF, bin: Uint8Array | undefined): Uint8Array {
  const chunk = (type: number, data: Uint8Array, padding: number): Uint8Array[] => {
    const pad = Buffer.alloc(-data.length & 3, padding)
    return [new Uint8Array(Uint32Array.of(data.length + pad.length, type).buffer), data, pad]
  }
  const sections = [
    ...chunk(JSON_CHUNK, Buffer.from(JSON.stringify(json)), 0x20),
    ...(bin ? chunk(BIN_CHUNK, bin, 0) : []),
  ]
  const length = sections.reduce((sum, section) => sum + section.length, 12)
  return Buffer.concat([new Uint8Array(Uint32Array.of(GLB_MAGIC, 2, length).buffer), ...sections])
}
