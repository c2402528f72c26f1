import type { Material } from 'three'

/** Changes a material for a moment. It runs for every draw, so it is used again and again, and allocates nothing. */
export class TemporaryValues {
  readonly #names: string[] = []
  readonly #values: unknown[] = []
  #material: Record<string, unknown> = {}
  #version = 0

  begin(material: Material): void {
    this.#material = material as unknown as Record<string, unknown>
    this.#version = material.version
  }

  set(name: string, value: unknown): void {
    const material = this.#material
    this.#names.push(name)
    this.#values.push(material[name])
    material[name] = value
    // Some setters raise it, and three would then look the program up again for every draw.
    material.version = this.#version
  }

  restore(): void {
    const material = this.#material
    if (this.#names.length === 0) return
    for (let name = this.#names.pop(); name; name = this.#names.pop()) material[name] = this.#values.pop()
    material.version = this.#version
  }
}
