import { Canvas, type CanvasProps } from '@react-three/fiber'
import type { ReactNode } from 'react'
import { createRoot } from 'react-dom/client'

export const query = new URLSearchParams(location.search)

const webgpu: CanvasProps['gl'] = async ({ canvas }) => {
  const { WebGPURenderer } = await import('three/webgpu')
  return new WebGPURenderer({ canvas: canvas as HTMLCanvasElement }).init()
}

/** The page that all contenders share, so that only their streaming differs. */
export function show(children: ReactNode): void {
  createRoot(document.getElementById('app') as HTMLElement).render(
    <Canvas
      dpr={1}
      gl={query.get('renderer') === 'webgpu' ? webgpu : { antialias: false }}
      shadows={query.has('shadows') && 'percentage'}
      camera={{ fov: 60, far: 2000 }}
    >
      <color attach="background" args={['#bcd7ea']} />
      <hemisphereLight intensity={1.5} />
      <directionalLight position={[160, 200, 80]} intensity={2} castShadow>
        <orthographicCamera attach="shadow-camera" args={[-250, 250, 250, -250, 1, 600]} />
      </directionalLight>
      {children}
    </Canvas>,
  )
}
