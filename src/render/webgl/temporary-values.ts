import type { Material } from 'three'

type Values = Record<string, unknown>

/** Changes a material for a moment. It runs for every draw, so it is used again and again, and allocates nothing. */
export class TemporaryValues {
  readonly #owners: Values[] = []
  readonly #names: string[] = []
  readonly #values: unknown[] = []
  #material: Values = {}
  #source: Values = {}
  #version = 0

  /** `source` is the material that `material` derives from, or else the same. */
  begin(material: Material, source: Material): void {
    this.#material = material as unknown as Values
    this.#source = source as unknown as Values
    this.#version = source.version
  }

  set(name: string, value: unknown): void {
    // A derived material may have a value of its own: three gives it a `side`, to draw what is see-through in two passes.
    let owner = this.#material
    while (owner !== this.#source && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner)
    this.#owners.push(owner)
    this.#names.push(name)
    this.#values.push(owner[name])
    owner[name] = value
    // Some setters raise it, and three would then look the program up again for every draw.
    this.#source.version = this.#version
  }

  restore(): void {
    if (this.#owners.length === 0) return
    for (let owner = this.#owners.pop(); owner; owner = this.#owners.pop()) {
      owner[this.#names.pop() as string] = this.#values.pop()
    }
    this.#source.version = this.#version
  }
}
