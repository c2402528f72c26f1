import { useGLTF } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { type ReactNode, Suspense, useMemo, useRef } from 'react'
import { useContentReady, useWorld } from 'seamwalk/react'
import type { InstancedMesh, Mesh } from 'three'
import { useStore } from 'zustand'
import cloudsUrl from '../assets/clouds.glb?url'
import { titleOf } from '../ui/places.ts'
import { Sea } from './sea.tsx'

/** For `useGLTF`, which would otherwise take its Draco decoder from a CDN. */
export const NO_DECODERS = [false, false] as const

function Waiting(): null {
  useContentReady(false)
  return null
}

/** The world does not open until its children have loaded. */
export const Essential = ({ children }: { children: ReactNode }): ReactNode => (
  <Suspense fallback={<Waiting />}>{children}</Suspense>
)

function Clouds(): ReactNode {
  const copies = useGLTF(cloudsUrl, ...NO_DECODERS).scene.children as Mesh[]
  const matrices = useMemo(() => Float32Array.from(copies.flatMap(({ matrixWorld }) => matrixWorld.elements)), [copies])
  const clouds = useRef<InstancedMesh>(null)
  useFrame((_, seconds) => clouds.current?.rotateY(seconds * 0.0015))
  return (
    <instancedMesh ref={clouds} args={[copies[0].geometry, undefined, copies.length]}>
      <instancedBufferAttribute attach="instanceMatrix" args={[matrices, 16]} />
      <meshLambertMaterial emissive="#8e9bb4" flatShading />
    </instancedMesh>
  )
}

/** What lies around the island. Other files in zones/ get none of it. */
export function Scenery(): ReactNode {
  const isIsland = useStore(useWorld().store, ({ zones }) => [...zones.keys()].some(titleOf))
  return (
    <Essential>
      <group visible={isIsland}>
        <Sea />
        <Clouds />
      </group>
    </Essential>
  )
}
