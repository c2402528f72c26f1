import { unzipSync } from 'node:zlib'
import { type Document, type GLTF, type JSONDocument, Logger, NodeIO, VertexLayout } from '@gltf-transform/core'
import { ALL_EXTENSIONS } from '@gltf-transform/extensions'
import draco from 'draco3dgltf'
import { MeshoptDecoder, MeshoptEncoder, MeshoptSimplifier } from 'meshoptimizer'
import { MATERIAL_MAPS } from '../extensions/material-maps.ts'
import { openContainer } from './container.ts'

const EXTENSIONS = [...ALL_EXTENSIONS, ...MATERIAL_MAPS.map(({ extension }) => extension)]

/** The reader and writer of all glTF in the bake. Importing it readies the WebAssembly codecs. */
export const io: NodeIO = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.SILENT))
  .setVertexLayout(VertexLayout.SEPARATE)
  .registerExtensions(EXTENSIONS)
  .registerDependencies({
    'draco3d.decoder': await draco.createDecoderModule(),
    'meshopt.decoder': MeshoptDecoder,
    'meshopt.encoder': MeshoptEncoder,
  })

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready, MeshoptSimplifier.ready])

export const IO_EXTENSIONS: readonly string[] = EXTENSIONS.map((each) => each.EXTENSION_NAME)

function openBaked(file: string, bytes: Uint8Array): JSONDocument {
  const glb = file.endsWith('.glb') ? bytes : unzipSync(bytes)
  return openContainer(glb as Uint8Array<ArrayBuffer>, file)
}

export const readBakedJson = (file: string, bytes: Uint8Array): GLTF.IGLTF => openBaked(file, bytes).json

/** Reads a baked model of any format. Its images are files of their own, and are left empty. */
export function readBakedModel(file: string, bytes: Uint8Array): Promise<Document> {
  const { json, resources } = openBaked(file, bytes)
  for (const { uri = '' } of json.images ?? []) resources[uri] = new Uint8Array(1)
  return io.readJSON({ json, resources })
}
