import { useFrame, useThree } from '@react-three/fiber'
import { useEffect, useMemo } from 'react'
import { Vector2 } from 'three'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import type { Pass } from 'three/addons/postprocessing/Pass.js'
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js'
import { SSAOPass } from 'three-stdlib'

/** Ambient occlusion and bloom. Seamwalk needs to be told nothing about them. */
export function Effects(): null {
  const { gl, scene, camera, size } = useThree()
  const composer = useMemo(() => {
    const made = new EffectComposer(gl)
    // It draws the scene twice: as it is, and with one material for its normals.
    const occlusion = new SSAOPass(scene, camera)
    occlusion.kernelRadius = 0.5
    occlusion.minDistance = 0.02 / camera.far
    occlusion.maxDistance = 1 / camera.far
    made.addPass(occlusion as unknown as Pass)
    made.addPass(new UnrealBloomPass(new Vector2(), 0.3, 0.4, 0.95))
    made.addPass(new OutputPass())
    return made
  }, [gl, scene, camera])
  useEffect(() => composer.setSize(size.width, size.height), [composer, size])
  // A priority above 0 takes the drawing over from the canvas.
  useFrame(() => composer.render(), 1)
  return null
}
