import { useTexture } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { type ReactNode, use, useEffect, useMemo } from 'react'
import shorelineUrl from '../assets/shoreline.webp'
import { shaders } from './shaders.ts'

export function Sea({ drawCount }: { drawCount: number }): ReactNode {
  const { createWater } = use(shaders)
  const shoreline = useTexture(shorelineUrl)
  const { material, time } = useMemo(() => createWater(shoreline), [createWater, shoreline])
  useEffect(() => () => material.dispose(), [material])
  useFrame((_, seconds) => {
    time.value += seconds
  })
  // In rings, since depth is imprecise across one huge triangle.
  return (
    <mesh name="sea" rotation-x={-Math.PI / 2} material={material} receiveShadow>
      <ringGeometry args={[0, 9000, 24, 24]} drawRange-count={drawCount} />
    </mesh>
  )
}
