import { useFrame } from '@react-three/fiber'
import { type ReactNode, useRef } from 'react'
import { type DirectionalLight, Matrix4, Vector3 } from 'three'

const HAZE = '#bcd7ea'
const TO_SUN = new Vector3(0.5, 0.75, 0.42).normalize()
/** Half the side of the square around the camera that has shadows, in metres. */
const SHADOW_REACH = 45
const SHADOW_TEXELS = 2048

const sunward = new Matrix4().lookAt(TO_SUN, new Vector3(), new Vector3(0, 1, 0))
const worldward = sunward.clone().invert()
const focus = new Vector3()

/** A sky colour, thin haze, and a sun whose shadows follow the camera. */
export function Daylight(): ReactNode {
  const sun = useRef<DirectionalLight>(null)
  useFrame(({ camera }) => {
    if (!sun.current) return
    // Moving by whole texels keeps the edges of shadows from crawling.
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS
    camera
      .getWorldDirection(focus)
      .multiplyScalar(SHADOW_REACH / 2)
      .add(camera.position)
    focus.applyMatrix4(worldward).divideScalar(texel).round().multiplyScalar(texel).applyMatrix4(sunward)
    sun.current.position.copy(focus).addScaledVector(TO_SUN, 120)
    sun.current.target.position.copy(focus)
    sun.current.target.updateMatrixWorld()
  })
  return (
    <>
      <color attach="background" args={[HAZE]} />
      <fogExp2 attach="fog" args={[HAZE, 0.00035]} />
      <hemisphereLight args={['#dcebff', '#8a7d68', 1.5]} />
      <directionalLight
        ref={sun}
        color="#fff3df"
        intensity={2.2}
        castShadow
        shadow-mapSize={[SHADOW_TEXELS, SHADOW_TEXELS]}
        shadow-normalBias={0.08}
        shadow-bias={-0.0003}
      >
        <orthographicCamera
          attach="shadow-camera"
          args={[-SHADOW_REACH, SHADOW_REACH, SHADOW_REACH, -SHADOW_REACH, 1, 260]}
        />
      </directionalLight>
    </>
  )
}
