import type { Manifest } from '../../format/manifest.ts'
import { type PackIndex, shortNameOf } from '../../format/pack.ts'

/** The packs of one bake's files, as far as its index has been read. Another bake may have packed the same file otherwise. */
export class PackTable {
  /** By short name. Null in a world that has no packs. */
  readonly #packs: Map<string, string> | null

  constructor({ packs }: Manifest) {
    this.#packs = packs ? new Map() : null
    this.add(packs)
  }

  add(index: PackIndex = {}): void {
    for (const [pack, names] of Object.entries(index)) for (const name of names) this.#packs?.set(name, pack)
  }

  /** The pack that holds a file, or the list of its parts. */
  packOf(file: string): string | undefined {
    return this.#packs?.get(shortNameOf(file))
  }
}
