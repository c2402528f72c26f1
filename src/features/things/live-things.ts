import type { Object3D } from 'three'
import type { FoundObject, PluginContext, Selector, Vec3, ZoneId } from '../../world/api/index.ts'
import { type LooseBody, LooseBodyTracker } from './loose-body.ts'
import { isLoaded, type LooseEntry, looseEntriesOf } from './loose-records.ts'

/** What an app makes a loose thing from. */
export interface LooseThingInfo extends Pick<FoundObject, 'id' | 'name' | 'properties'> {
  /** The zone that it belongs to at this moment. */
  readonly zone: ZoneId
  /** Where its body begins, as Rapier measures. */
  position: Vec3
  quaternion: [number, number, number, number]
}

/** What an app has made for a loose thing. */
export interface LooseThingParts {
  /** A dynamic rigid body. It is read before each step, so a getter may return null until there is one. */
  readonly body: LooseBody | null
  /** It is added to the scene, follows the body, and is taken out again. */
  object?: Object3D
  /** Removes the body from Rapier, and frees what the object has. */
  dispose?(): void
}

export interface LooseThingsOptions extends Selector {
  /** Called when the zone that a thing is in has loaded. */
  create(thing: LooseThingInfo): LooseThingParts
}

interface LiveThing {
  tracker: LooseBodyTracker
  /** Null if `create` has thrown. */
  parts: LooseThingParts | null
  stopWarming?(): void
}

const bodyOf = ({ parts }: LiveThing): LooseBody | null => (parts?.body?.isValid() ? parts.body : null)

/** The things that exist now: one for each record whose zone is attached or ready. */
export class LiveThings {
  readonly #context: PluginContext
  readonly #options: LooseThingsOptions
  readonly #things = new Map<string, LiveThing>()
  /** What the things were last listed from. */
  #inputs: unknown[] = []

  constructor(context: PluginContext, options: LooseThingsOptions) {
    this.#context = context
    this.#options = options
  }

  /** Makes and removes things, if the records or the zones have changed. */
  refresh(): void {
    const { world } = this.#context
    const { zones } = world.store.getState()
    const entries = world.state.entries()
    const url = world.info()?.url
    const inputs = [zones, entries, url]
    if (inputs.every((input, i) => input === this.#inputs[i])) return
    this.#inputs = inputs
    const wanted = new Map<string, LooseEntry>()
    for (const entry of looseEntriesOf(entries, this.#options)) {
      const { origin, key, record } = entry
      if (isLoaded(zones, record.zone))
        wanted.set(JSON.stringify([url, origin, key, record.home, record.properties]), entry)
    }
    for (const key of this.#things.keys()) if (!wanted.has(key)) this.#remove(key)
    for (const [key, entry] of wanted) if (!this.#things.has(key)) this.#add(key, entry)
  }

  step(): void {
    for (const thing of this.#things.values()) {
      const body = bodyOf(thing)
      if (body) thing.tracker.step(body)
    }
  }

  placeObjects(): void {
    const [x, y, z] = this.#context.world.store.getState().origin
    for (const thing of this.#things.values()) {
      const object = thing.parts?.object
      const body = object && bodyOf(thing)
      if (!object || !body) continue
      object.position.set(x, y, z).add(body.translation())
      const turn = body.rotation()
      object.quaternion.set(turn.x, turn.y, turn.z, turn.w)
    }
  }

  save(): void {
    for (const { tracker } of this.#things.values()) tracker.save()
  }

  dispose(): void {
    for (const key of this.#things.keys()) this.#remove(key)
  }

  #add(key: string, entry: LooseEntry): void {
    const { world, host } = this.#context
    const { name, properties, quaternion } = entry.record
    const tracker = new LooseBodyTracker(this.#context, entry)
    const thing: LiveThing = { tracker, parts: null }
    this.#things.set(key, thing)
    try {
      thing.parts = this.#options.create({
        id: entry.id,
        name,
        properties,
        get zone() {
          return tracker.zone
        },
        position: tracker.translation().toArray(),
        quaternion: [...quaternion] as LooseThingInfo['quaternion'],
      })
      if (thing.parts?.body === undefined)
        throw new Error(`\`create\` must return \`{ body }\`, and did not for "${name}".`)
    } catch (error) {
      reportError(error)
    }
    if (!thing.parts?.object) return
    host.scene.add(thing.parts.object)
    thing.stopWarming = world.warm(thing.parts.object)
  }

  #remove(key: string): void {
    const { tracker, parts, stopWarming } = this.#things.get(key) as LiveThing
    this.#things.delete(key)
    tracker.save()
    stopWarming?.()
    parts?.object?.removeFromParent()
    try {
      parts?.dispose?.()
    } catch (error) {
      reportError(error)
    }
  }
}
