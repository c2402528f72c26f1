import source from 'virtual:seamwalk'
import { Html } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import { type ReactNode, useEffect, useState } from 'react'
import { LoadingOverlay, Player, Things, useWorld, World, type WorldApi, type WorldPointerEvent } from 'seamwalk/react'
import { Door, toggleDoor } from './door.tsx'
import { Effects } from './effects.tsx'

/** Names what was clicked, and tints it for as long as the name shows. */
function Label({ click: { exported, point } }: { click: WorldPointerEvent<MouseEvent> }): ReactNode {
  const world = useWorld()
  useEffect(() => (exported ? world.overrideObject(exported, { tint: '#ffc857' }) : undefined), [world, exported])
  return (
    <Html
      position={point}
      style={{ background: '#fff', padding: '4px 8px', whiteSpace: 'nowrap', pointerEvents: 'none' }}
    >
      <output>{String(exported?.properties.title ?? exported?.name)}</output>
    </Html>
  )
}

export function App(): ReactNode {
  const [world, setWorld] = useState<WorldApi | null>(null)
  const [click, setClick] = useState<WorldPointerEvent<MouseEvent> | null>(null)
  function onClick(event: WorldPointerEvent<MouseEvent>): void {
    const { exported } = event
    if (world && exported?.properties.door) toggleDoor(world, exported)
    setClick(exported && !exported.properties.door ? event : null)
  }
  return (
    <Canvas camera={{ fov: 65, near: 0.1, far: 500 }}>
      <color attach="background" args={['#a9c7e4']} />
      <hemisphereLight args={['#fff', '#9a8f80', 2.2]} />
      <directionalLight position={[3, 5, 4]} intensity={0.8} />
      <Physics>
        <World ref={setWorld} source={source} onClick={onClick} expose>
          <Player firstPerson walkSpeed={2.5} />
          <Things property="door" component={Door} />
          {click && <Label click={click} />}
          <LoadingOverlay />
        </World>
      </Physics>
      <Effects />
    </Canvas>
  )
}
