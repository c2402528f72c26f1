import { packWasm } from './pack.ts'

export default packWasm('@jsquash/webp/codec/dec/webp_dec.wasm')
