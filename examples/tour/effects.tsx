import { useFrame, useThree } from '@react-three/fiber'
import { useEffect, useMemo } from 'react'
import { Vector2 } from 'three'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { GTAOPass } from 'three/addons/postprocessing/GTAOPass.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js'

/** Ambient occlusion and bloom. Seamwalk needs to be told nothing about them. */
export function Effects(): null {
  const { gl, scene, camera, size } = useThree()
  const composer = useMemo(() => {
    const made = new EffectComposer(gl)
    made.addPass(new RenderPass(scene, camera))
    made.addPass(new GTAOPass(scene, camera))
    made.addPass(new UnrealBloomPass(new Vector2(), 0.25, 0.4, 1.2))
    made.addPass(new OutputPass())
    return made
  }, [gl, scene, camera])
  useEffect(() => composer.setSize(size.width, size.height), [composer, size])
  // A priority above 0 takes the drawing over from the canvas.
  useFrame(() => composer.render(), 1)
  return null
}
