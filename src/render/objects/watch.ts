// three has no event for an object that is moved or hidden. A watched object reports such changes, so no polling is needed.
import { type BaseEvent, EventDispatcher, Layers, type Object3D, Vector3 } from 'three'

/** `child` is given if the change is that one was added or removed. */
export type ChangeListener = (child?: Object3D) => void

const STATE = Symbol('watched')

interface Watched {
  /** The values of the watched properties. */
  [STATE]: Record<string, unknown> & { onChange?: ChangeListener }
}

/** All watched objects share these functions, and so keep one shape. */
function accessorsOf(...names: string[]): PropertyDescriptorMap {
  const accessorOf = (name: string): PropertyDescriptor => ({
    configurable: true,
    enumerable: true,
    get(this: Watched) {
      return this[STATE][name]
    },
    set(this: Watched, value: unknown) {
      const state = stateOf(this)
      if (state[name] === value) return
      state[name] = value
      state.onChange?.()
    },
  })
  return Object.fromEntries(names.map((name) => [name, accessorOf(name)]))
}

/** An object that derives from a watched one gets values of its own, and no listener. */
function stateOf(watched: Watched): Watched[typeof STATE] {
  if (Object.hasOwn(watched, STATE)) return watched[STATE]
  const value = { ...watched[STATE], onChange: undefined }
  return Object.defineProperty(watched, STATE, { value })[STATE]
}

const OF_VECTORS = accessorsOf('x', 'y', 'z')
const OF_LAYERS = accessorsOf('mask')
const OF_OBJECTS = accessorsOf('visible', 'matrixAutoUpdate')
const OF_MESHES = { ...OF_OBJECTS, ...accessorsOf('material') }
const TREE_EVENTS = new Set(['added', 'removed', 'childadded', 'childremoved'])

function createWatched(prototype: object, accessors: PropertyDescriptorMap, state: Watched[typeof STATE]): object {
  return Object.defineProperty(Object.create(prototype, accessors), STATE, { value: state })
}

function dispatchEvent(this: Object3D & Watched, event: BaseEvent & { child?: Object3D }): void {
  if (TREE_EVENTS.has(event.type)) this[STATE].onChange?.(event.child)
  EventDispatcher.prototype.dispatchEvent.call(this, event as never)
}

/** What three's quaternions and angles have, and their types leave out. The callback keeps the two in sync. */
interface Rotation {
  _onChangeCallback(): void
}

function watchRotation(quaternionOrAngles: object, onChange: ChangeListener): void {
  const rotation = quaternionOrAngles as Rotation
  const keepAlike = rotation._onChangeCallback
  rotation._onChangeCallback = () => {
    keepAlike()
    onChange()
  }
}

/**
 * Lets `watch` hear of the material of a class's meshes too. It also halves their memory: an object whose own property
 * becomes an accessor is stored as a hash table.
 */
export function prepareToWatch(meshPrototype: Object3D): void {
  Object.defineProperties(meshPrototype, OF_MESHES)
}

/** Calls `onChange` when an object's pose, visibility, layers, parent or children change. Call before an app has it. */
export function watch(object: Object3D, onChange: ChangeListener): void {
  const { visible, matrixAutoUpdate, position, scale, layers } = object
  if (!(STATE in object)) Object.defineProperties(object, OF_OBJECTS)
  Object.assign(stateOf(object as Object3D & Watched), { visible, matrixAutoUpdate, onChange })
  const vectorOf = ({ x, y, z }: Vector3): object => createWatched(Vector3.prototype, OF_VECTORS, { x, y, z, onChange })
  Object.defineProperty(object, 'position', { value: vectorOf(position) })
  Object.defineProperty(object, 'scale', { value: vectorOf(scale) })
  object.layers = createWatched(Layers.prototype, OF_LAYERS, { mask: layers.mask, onChange }) as Layers
  object.dispatchEvent = dispatchEvent as Object3D['dispatchEvent']
  watchRotation(object.quaternion, onChange)
  watchRotation(object.rotation, onChange)
}
