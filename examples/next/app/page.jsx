'use client'

import { Canvas } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import { Ambience, LoadingOverlay, Player, World } from 'seamwalk/react'

export default function Page() {
  return (
    <Canvas>
      <Physics>
        <World source="/world" expose>
          <Ambience />
          <Player />
          <LoadingOverlay />
        </World>
      </Physics>
    </Canvas>
  )
}
