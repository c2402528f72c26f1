// This runs in Node alone. `scripts/build-package.ts` replaces each module beside it with the string that it exports.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { deflateSync } from 'node:zlib'

/** A package's WebAssembly file, deflated and in base64. */
export const packWasm = (path: string): string =>
  deflateSync(readFileSync(createRequire(import.meta.url).resolve(path)), { level: 9 }).toString('base64')
