import type { Bytes } from './fetch-file.ts'

export const bytesOfBase64 = (base64: string): Bytes => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
