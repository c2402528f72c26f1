// three is handed a proxy in place of each of Seamwalk's materials. It reads the material's values through that in each
// draw, and yet takes the key and the nodes from Seamwalk. So the app's material stays as the app has made it.
import type { Material } from 'three'
import type { NodeBuilder, NodeMaterial } from 'three/webgpu'
import type { BuilderInsides } from './insides.ts'

/** By property: what a proxy has in place of its material's value. */
export type Substitutes = Record<string, () => unknown>

/** One way of drawing a material. */
export interface ProxyRole {
  substitutes: Substitutes
  /** Proxies with the same key share a build. It is asked for again when the material's `needsUpdate` is set. */
  key(): string
  /** The part of the key that may differ between two passes of one frame. */
  passKey?(): string
  /** The node material to build. Only its structure matters, and not its values. */
  createTemplate(): NodeMaterial
}

/** Those that a material's class has as accessors, and that a loop over it misses. */
const UNLISTED = ['id', 'type']

const forwarders = new Map<string, PropertyDescriptor>()

/** Not enumerable, or three would add each value to its own key. */
function forwarderOf(name: string): PropertyDescriptor {
  const forwarder = forwarders.get(name) ?? {
    get(this: MaterialProxy): unknown {
      return this._values[name]
    },
    // three turns a see-through material's `side`, to draw it in two passes.
    set(this: MaterialProxy, value: unknown): void {
      this._values[name] = value
    },
  }
  forwarders.set(name, forwarder)
  return forwarder
}

/** three's key leaves out the properties whose names begin with an underscore or with `is`. */
export class MaterialProxy {
  readonly isNodeMaterial = true
  readonly _values: Record<string, unknown>
  readonly #material: Material
  readonly #role: ProxyRole

  constructor(material: Material, role: ProxyRole) {
    this.#material = material
    this._values = material as unknown as Record<string, unknown>
    this.#role = role
    for (const [name, get] of Object.entries(role.substitutes)) Object.defineProperty(this, name, { get })
    this.#forwardAll()
  }

  /** three adds each accessor to its own key, and asks again for each pass. */
  get passKey(): string | undefined {
    return this.#role.passKey?.()
  }

  customProgramCacheKey(): string {
    // The app may have given it a property, for a node of its own to read.
    this.#forwardAll()
    return this.#role.key()
  }

  build(nodeBuilder: NodeBuilder): void {
    const builder = nodeBuilder as BuilderInsides
    const template = this.#role.createTemplate()
    builder.material = builder.context.material = template
    template.build(builder)
    // three's check for changes would miss a fade.
    builder.observer.hasNode = true
  }

  addEventListener(type: 'dispose', listener: () => void): void {
    this.#material.addEventListener(type, listener)
  }

  removeEventListener(type: 'dispose', listener: () => void): void {
    this.#material.removeEventListener(type, listener)
  }

  #forwardAll(): void {
    const names = [...UNLISTED]
    // three stores a value that has a setter, as `clearcoat` has, with an underscore.
    for (const name in this.#material) names.push(name.replace(/^_/, ''))
    for (const name of names) if (!(name in this)) Object.defineProperty(this, name, forwarderOf(name))
  }
}
