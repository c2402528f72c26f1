import { useGLTF } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { type ReactNode, Suspense, useEffect, useMemo, useRef } from 'react'
import { useContentReady, useWorld } from 'seamwalk/react'
import type { Mesh } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { useStore } from 'zustand'
import cloudsUrl from '../assets/clouds.glb?url'
import { titleOf } from '../ui/places.ts'
import { painted } from './painted.ts'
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

/** One plain mesh, as the beach ball is, so that the ball's program is linked whenever the ball appears. */
function Clouds({ drawCount }: { drawCount: number }): ReactNode {
  const copies = useGLTF(cloudsUrl, ...NO_DECODERS).scene.children as Mesh[]
  const geometry = useMemo(
    () => painted(mergeGeometries(copies.map((copy) => copy.geometry.clone().applyMatrix4(copy.matrixWorld))), '#fff'),
    [copies],
  )
  const clouds = useRef<Mesh>(null)
  useEffect(() => () => geometry.dispose(), [geometry])
  useFrame((_, seconds) => clouds.current?.rotateY(seconds * 0.0015))
  return (
    <mesh ref={clouds} geometry={geometry} geometry-drawRange-count={drawCount} frustumCulled={false}>
      <meshLambertMaterial emissive="#8e9bb4" vertexColors flatShading />
    </mesh>
  )
}

/** What lies around the island. Other files in zones/ get none of it. */
export function Scenery(): ReactNode {
  const { store } = useWorld()
  const isIsland = useStore(store, ({ zones }) => [...zones.keys()].some(titleOf))
  // Behind the loading screen they are drawn with no triangles, which links their programs and costs no more.
  const drawCount = useStore(store, ({ ready }) => (ready ? Infinity : 0))
  return (
    <Essential>
      <group visible={isIsland}>
        <Sea drawCount={drawCount} />
        <Clouds drawCount={drawCount} />
      </group>
    </Essential>
  )
}
