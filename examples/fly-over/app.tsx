import source from 'virtual:seamwalk'
import { CameraControls, CameraControlsImpl, PerformanceMonitor } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { type ReactNode, useRef, useState } from 'react'
import { Ambience, LoadingOverlay, World } from 'seamwalk/react'

const { SCREEN_PAN, TRUCK, ROTATE, DOLLY } = CameraControlsImpl.ACTION

export function App(): ReactNode {
  const controls = useRef<CameraControls>(null)
  const [isSlow, setSlow] = useState(false)
  return (
    <Canvas dpr={isSlow ? 1 : [1, 2]} camera={{ position: [0, 160, 320], fov: 50, near: 1, far: 20_000 }}>
      <PerformanceMonitor onDecline={() => setSlow(true)} />
      <CameraControls
        ref={controls}
        mouseButtons={{ left: SCREEN_PAN, middle: TRUCK, right: ROTATE, wheel: DOLLY }}
        maxPolarAngle={1.4}
      />
      <World
        source={source}
        onDoubleClick={({ point: { x, y, z } }) => controls.current?.setLookAt(x, y + 20, z + 30, x, y, z, true)}
        expose
      >
        <Ambience />
        <LoadingOverlay />
      </World>
    </Canvas>
  )
}
