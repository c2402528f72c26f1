import { createDecoderModule, gzippedWasm } from 'virtual:draco'
import { expose } from 'comlink'
import { gunzip } from '../src/decode/fetch-file.ts'
import { bytesOfBase64, createDecodeService } from '../src/decode/service.ts'

const draco = gunzip(bytesOfBase64(gzippedWasm)).then((wasmBinary) => createDecoderModule({ wasmBinary }))

expose(createDecodeService(draco))
