import { packWasm } from './pack.ts'

export default packWasm('@jsquash/avif/codec/dec/avif_dec.wasm')
