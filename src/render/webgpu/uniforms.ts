import type { Color, Vector3 } from 'three'
import { materialReference, renderGroup, uniform } from 'three/tsl'
import type { Node } from 'three/webgpu'

export type Vector = Node<'vec3'>

/** A number that is read once for each pass. */
export const liveNumber = (read: () => number): Node<'float'> =>
  uniform(read()).setGroup(renderGroup).onRenderUpdate(read)

/** The same for a colour or a vector. */
export const liveVector = (read: () => Color | Vector3): Vector =>
  uniform(read() as Vector3)
    .setGroup(renderGroup)
    .onRenderUpdate(read as () => Vector3)

/** A property of whichever material is drawn. A colour is read as a `vec3`. */
export const materialValue = <Type extends 'float' | 'vec3'>(name: string, type: Type): Node<Type> =>
  materialReference(name, type === 'vec3' ? 'color' : type) as unknown as Node<Type>
