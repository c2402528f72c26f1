import { useFrame } from '@react-three/fiber'
import { useWorld } from 'seamwalk/react'

/**
 * The loading screen hides the canvas, so no pixel is filled until the world is ready. The frames are still drawn, since
 * they warm the zones. On a weak GPU, filling them would take time from the links that the first step waits for.
 */
export function BlankUntilReady(): null {
  const { store } = useWorld()
  useFrame(({ gl }) => {
    const { ready, preview } = store.getState()
    const isHidden = !ready && !preview
    if (isHidden) gl.setScissor(0, 0, 0, 0)
    gl.setScissorTest(isHidden)
  })
  return null
}
