import { useFrame } from '@react-three/fiber'
import { type ExportedObject, type Thing, useZoneState, type WorldApi } from 'seamwalk/react'
import { Object3D, Quaternion } from 'three'

const QUARTER_TURN = new Quaternion().setFromAxisAngle(Object3D.DEFAULT_UP, Math.PI / 2)

export function toggleDoor({ state }: WorldApi, { zone, name }: ExportedObject): void {
  state.set(zone, name, !state.get(zone, name))
}

/** Swings about its origin, which is at the hinge. Its collider follows. */
export function Door({ zone, name, object }: Thing): null {
  const [isOpen] = useZoneState(zone, name, false)
  // Remembered on the object, which may still be open when its zone attaches again.
  object.userData.closed ??= object.quaternion.clone()
  useFrame((_, seconds) => {
    const goal = object.userData.closed.clone()
    object.quaternion.rotateTowards(isOpen ? goal.multiply(QUARTER_TURN) : goal, 2.5 * seconds)
  })
  return null
}
