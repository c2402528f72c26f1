import type { CanvasProps } from '@react-three/fiber'
import { preloadBackend } from 'seamwalk/preload'
import { NeutralToneMapping } from 'three'
import { RENDERER } from './chosen-renderer.ts'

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
