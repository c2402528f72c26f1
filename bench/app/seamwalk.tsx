import { useFrame } from '@react-three/fiber'
import { Physics, useRapier } from '@react-three/rapier'
import { Ambience, Player, useWorld, World } from 'seamwalk/react'
import { announce } from './layout.ts'
import { query, show } from './shell.tsx'
import { Timed } from './timed.tsx'

window.heldFrames = 0

function Report(): null {
  const { store } = useWorld()
  Object.assign(window, { physics: useRapier().world })
  useFrame(() => {
    const { ready, held } = store.getState()
    const handle = window.seamwalk
    if (!ready || !handle) return
    if (held) window.heldFrames++
    if (!window.contender)
      announce({ walkTo: (x, speed) => handle.walkTo([x, 0, 0], { speed }), settled: handle.settled })
  })
  return null
}

show(
  <Physics>
    <World
      source={query.get('world') ?? 'heavy'}
      stream={query.get('stream') !== 'off'}
      memoryMB={Number(query.get('memoryMB')) || undefined}
      expose
    >
      <Player />
      <Report />
      {query.has('timed') && <Ambience />}
      {query.has('timed') && <Timed />}
    </World>
  </Physics>,
)
