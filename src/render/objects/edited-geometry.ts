import { BufferAttribute, BufferGeometry, InstancedBufferAttribute } from 'three'
import type { AnyAttribute } from '../../decode/any-attribute.ts'
import { objectRunsByVertex } from '../model/build-geometries.ts'
import { TINT_ATTRIBUTE } from '../tint-attribute.ts'
import { bufferOf, withArray } from './attributes.ts'

/** A geometry with the same attributes, or with `copy` of each. */
function shallowCopyOf(source: BufferGeometry, copy = (attribute: AnyAttribute) => attribute): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(source.index && (copy(source.index) as BufferAttribute))
  for (const [name, attribute] of Object.entries(source.attributes)) geometry.setAttribute(name, copy(attribute))
  geometry.boundingBox = source.boundingBox?.clone() ?? null
  geometry.boundingSphere = source.boundingSphere?.clone() ?? null
  const runs = objectRunsByVertex.get(source)
  if (runs) objectRunsByVertex.set(geometry, runs)
  return geometry
}

/**
 * Is drawn in the place of one level of a mesh, and shares all attributes with it until they are written to. A level that
 * other meshes may show gets a second buffer for each of those. One that is exclusive is overwritten on the GPU.
 */
export class EditedGeometry {
  readonly geometry: BufferGeometry
  /** The level as it was baked, to read from. */
  readonly original: BufferGeometry
  readonly #source: BufferGeometry
  readonly #isExclusive: boolean
  readonly #writable = new Map<string, AnyAttribute>()

  constructor(source: BufferGeometry, isExclusive: boolean) {
    this.#source = source
    this.#isExclusive = isExclusive
    this.geometry = shallowCopyOf(source)
    this.original = isExclusive ? shallowCopyOf(source, (each) => withArray(each, each.array)) : source
    if (isExclusive) return
    // The renderer frees shared buffers when it hears of the source's disposal, and a new context may see only this copy.
    this.geometry.addEventListener = (type, listener) => {
      for (const each of [this.geometry, source])
        BufferGeometry.prototype.addEventListener.call(each, type, listener as never)
    }
  }

  /** What it takes on the GPU beyond its source. */
  get addedBytes(): number {
    const added = [...this.#writable].filter(([name]) => !this.#isExclusive || name === TINT_ATTRIBUTE)
    return added.reduce((sum, [, { array }]) => sum + array.byteLength, 0)
  }

  isWritable(name: string): boolean {
    return this.#writable.has(name)
  }

  /** The attribute with this name, or the index. Arrays belong to a file that other models share, so each is copied. */
  writable(name: string): AnyAttribute {
    const known = this.#writable.get(name)
    if (known) return known
    let attribute = attributeOf(this.#source, name)
    if (this.#isExclusive) bufferOf(attribute).array = attribute.array.slice()
    else attribute = withArray(attribute, attribute.array.slice())
    if (name === 'index') this.geometry.setIndex(attribute as BufferAttribute)
    else this.geometry.setAttribute(name, attribute)
    this.#writable.set(name, attribute)
    return attribute
  }

  /** One for each vertex, or for each of so many instances. At first, none changes a colour. */
  tints(instances?: number): AnyAttribute {
    const known = this.#writable.get(TINT_ATTRIBUTE)
    if (known) return known
    const array = new Uint8Array(4 * (instances ?? this.#source.attributes.position.count)).fill(255)
    const tints = new (instances ? InstancedBufferAttribute : BufferAttribute)(array, 4, true)
    this.geometry.setAttribute(TINT_ATTRIBUTE, tints)
    this.#writable.set(TINT_ATTRIBUTE, tints)
    return tints
  }

  /** Leaves the source as it was. */
  dispose(): void {
    if (this.#isExclusive) this.#restoreSource()
    else this.#letGoOfShared()
    this.geometry.dispose()
  }

  /** Its buffers go with the edited geometry, and are uploaded again if it is drawn again. */
  #restoreSource(): void {
    for (const [name, attribute] of this.#writable) {
      if (name === TINT_ATTRIBUTE) continue
      const { array, count } = attributeOf(this.original, name)
      Object.assign(bufferOf(attribute), { array, count }).clearUpdateRanges()
    }
    this.#source.dispose()
  }

  /** three frees every buffer that a geometry has. */
  #letGoOfShared(): void {
    const { geometry } = this
    if (!this.#writable.has('index')) geometry.setIndex(null)
    for (const name of Object.keys(geometry.attributes)) if (!this.#writable.has(name)) geometry.deleteAttribute(name)
  }
}

const attributeOf = ({ index, attributes }: BufferGeometry, name: string): AnyAttribute =>
  name === 'index' ? (index as BufferAttribute) : attributes[name]
