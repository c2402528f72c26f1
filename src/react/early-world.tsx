import { createContext, type ReactNode, useEffect, useState } from 'react'
import type { Physics } from '../world/physics/physics.ts'
import { type OpenPhysics, OpenWorld, type WorldProps } from './open-world.tsx'

/** Hands an `<EarlyWorld>` the `<Physics>` inside it, or takes that away. */
export const ConnectContext = createContext<((connected: { open: OpenPhysics } | null) => void) | null>(null)

/** One world's wait for its physics. */
class PhysicsWait {
  #open: OpenPhysics | null = null
  readonly #waiters = new Set<(open: OpenPhysics) => void>()

  get connected(): OpenPhysics | null {
    return this.#open
  }

  connect(open: OpenPhysics): void {
    this.#open = open
    for (const waiter of this.#waiters) waiter(open)
    this.#waiters.clear()
  }

  readonly open: OpenPhysics = () => {
    if (this.#open) return this.#open()
    let dispose = (): void => {}
    const physics = new Promise<Physics>((resolve) => {
      function waiter(open: OpenPhysics): void {
        const opened = open()
        dispose = opened.dispose
        resolve(opened.physics)
      }
      this.#waiters.add(waiter)
      dispose = () => this.#waiters.delete(waiter)
    })
    return { physics, dispose: () => dispose() }
  }
}

/**
 * A `<World>` that loads and draws its start while Rapier downloads. Its `<Physics>` goes inside it, in a part that is
 * imported lazily, with a `<ConnectPhysics>`. It is not ready before that has mounted.
 */
export function EarlyWorld(props: WorldProps): ReactNode {
  const [connected, setConnected] = useState<{ open: OpenPhysics } | null>(null)
  const [wait, setWait] = useState(() => new PhysicsWait())
  useEffect(() => {
    // The world's colliders have gone with the last engine, so it opens again.
    if (wait.connected && wait.connected !== connected?.open) setWait(new PhysicsWait())
    else if (connected) wait.connect(connected.open)
  }, [wait, connected])
  return (
    <ConnectContext value={setConnected}>
      <OpenWorld {...props} openPhysics={wait.open} />
    </ConnectContext>
  )
}
