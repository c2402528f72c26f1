import { Component, lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { useWorld } from 'seamwalk/react'

const Walkers = lazy(async () => ({ default: (await import('./walkers.tsx')).Walkers }))

/** Keeps `settled()` waiting. */
function Unsettled(): null {
  const world = useWorld()
  useEffect(() => world.addPlugin({ isSettled: () => false }), [world])
  return null
}

/** The island goes on without its children, if their download fails. */
class Dispensable extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false }
  static getDerivedStateFromError = (): { hasFailed: boolean } => ({ hasFailed: true })
  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children
  }
}

/** Downloads the walkers, and navigation with them, after the first step. Other files in zones/ get none. */
export function LateWalkers(): ReactNode {
  const world = useWorld()
  const [isIsland, setIsland] = useState<boolean | null>(null)
  useEffect(() => world.on('ready', () => setIsland(world.info()?.name === 'island')), [world])
  if (isIsland === null) return <Unsettled />
  return (
    <Dispensable>
      <Suspense fallback={<Unsettled />}>{isIsland && <Walkers />}</Suspense>
    </Dispensable>
  )
}
