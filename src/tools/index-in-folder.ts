import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeJson } from '../format/compression.ts'
import type { Manifest } from '../format/manifest.ts'
import type { IndexSource } from '../streaming/zones/whole-index.ts'

/** The index of a baked world whose files are in the folder `store`. */
export const indexInFolder = ({ manifest, store }: { manifest: Manifest; store: string }): IndexSource => ({
  manifest,
  readJson: async (file) => decodeJson(new Uint8Array(await readFile(join(store, file)))),
})
