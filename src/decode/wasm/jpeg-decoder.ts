import { packWasm } from './pack.ts'

export default packWasm('@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm')
