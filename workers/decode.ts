import { createDecoderModule, gzippedWasm } from 'virtual:draco'
import { expose } from 'comlink'
import { bytesOfBase64 } from '../src/decode/base64.ts'
import { createDecodeService } from '../src/decode/service.ts'
import { decompress } from '../src/format/compression.ts'

const draco = decompress(bytesOfBase64(gzippedWasm)).then((wasmBinary) => createDecoderModule({ wasmBinary }))

expose(createDecodeService(draco))
