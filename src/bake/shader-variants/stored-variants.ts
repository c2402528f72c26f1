import { LIGHTMAP_EXTENSION } from '../../format/extras.ts'
import { digest, type FileStore } from '../file-store.ts'
import { keysOf, MOST_VARIANTS, type ShaderVariant } from './find-variants.ts'

/** What stays in memory of a file's shader variants. In a large world, nearly all are those of an earlier file. */
export interface StoredVariants {
  file: string
  /** Hashes of their keys, joined by spaces. */
  kinds: string
  names: string
  hasLightmap: boolean
}

export function storeVariants(variants: readonly ShaderVariant[], store: FileStore): StoredVariants {
  const keys = variants.map(keysOf)
  return {
    file: store.put(JSON.stringify(variants), 'variants'),
    kinds: keys.map(({ kind }) => digest(kind)).join(' '),
    names: keys.map(({ name }) => digest(name)).join(' '),
    hasLightmap: variants.some(({ material }) => material.extensions?.[LIGHTMAP_EXTENSION]),
  }
}

/** Whether any of `hashes` was not yet in the set. */
function addsTo(seen: Set<string>, hashes: string): boolean {
  const before = seen.size
  for (const hash of hashes.split(' ')) if (hash) seen.add(hash)
  return seen.size > before
}

/** The variants of those files that have any which `distinctVariants` would keep. */
export function readNewVariants(stored: readonly StoredVariants[], store: FileStore): ShaderVariant[] {
  const [kinds, names] = [new Set<string>(), new Set<string>()]
  return stored.flatMap((each): ShaderVariant[] => {
    const hasNewKind = addsTo(kinds, each.kinds)
    const hasNewName = names.size < MOST_VARIANTS && addsTo(names, each.names)
    return hasNewKind || hasNewName ? JSON.parse(store.get(each.file).toString()) : []
  })
}
