// What a node's extensions and the rules in world.json say of it, in the bake's own terms. It is kept as an extension
// property, so that it follows the node into each copy of a prefab, and never ships as a custom property would.
import {
  Document,
  Extension,
  ExtensionProperty,
  type IProperty,
  type Node,
  type Nullable,
  PropertyType,
} from '@gltf-transform/core'

/** One of the authored levels of an object. Siblings with the same `object` belong together, and level 0 is the finest. */
export interface AuthoredLevel {
  object: string
  level: number
}

export interface Implied {
  isSpawn?: boolean
  /** Authored colliders take the place of its own mesh's collision. */
  hasColliders?: boolean
  /** Its mesh was joined with others of its prefab, so it only looks like an empty. */
  wasJoined?: boolean
  level?: AuthoredLevel
  /** The tags of each rule that matches it, in order. */
  rules?: string[]
}

const NAME = 'SEAMWALK_implied'

class ImpliedProperty extends ExtensionProperty<IProperty & { implied: Implied }> {
  declare extensionName: string
  declare propertyType: string
  declare parentTypes: string[]

  protected init(): void {
    this.extensionName = NAME
    this.propertyType = NAME
    this.parentTypes = [PropertyType.NODE]
  }

  protected override getDefaults(): Nullable<IProperty & { implied: Implied }> {
    return Object.assign(super.getDefaults(), { implied: {} })
  }

  getImplied(): Implied {
    return this.get('implied' as never)
  }

  setImplied(implied: Implied): this {
    return this.set('implied' as never, implied as never)
  }
}

class ImpliedExtension extends Extension {
  static override readonly EXTENSION_NAME = NAME
  override readonly extensionName = NAME

  read(): this {
    return this
  }

  write(): this {
    return this
  }
}

const NOTHING: Implied = {}

export const impliedOf = (node: Node): Implied => node.getExtension<ImpliedProperty>(NAME)?.getImplied() ?? NOTHING

/** Adds to what is known of a node. */
export function imply(node: Node, more: Implied): void {
  const graph = node.getGraph()
  Document.fromGraph(graph)?.createExtension(ImpliedExtension)
  node.setExtension(NAME, new ImpliedProperty(graph).setImplied({ ...impliedOf(node), ...more }))
}
