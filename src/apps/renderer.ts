// Which of three's renderers the viewer and the demo draw with.
import type { CanvasProps } from '@react-three/fiber'
import { preloadBackend } from 'seamwalk/preload'
import { NeutralToneMapping } from 'three'

export const RENDERER = new URLSearchParams(location.search).get('renderer') === 'webgpu' ? 'webgpu' : 'webgl'

preloadBackend(RENDERER)

/** Props for a `<Canvas>`. */
export function rendererFor(antialias: boolean): Pick<CanvasProps, 'gl' | 'onCreated'> {
  if (RENDERER === 'webgl') return { gl: { antialias, toneMapping: NeutralToneMapping } }
  const module = import('./webgpu-renderer.ts')
  return {
    gl: async ({ canvas }) => (await module).createWebGpuRenderer(canvas as HTMLCanvasElement, antialias),
    onCreated({ gl }) {
      gl.toneMapping = NeutralToneMapping
    },
  }
}
