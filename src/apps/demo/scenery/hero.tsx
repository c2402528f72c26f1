import { useAnimations, useGLTF } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { type ReactNode, useEffect, useMemo } from 'react'
import { MathUtils, type MeshStandardMaterial, type Object3D, SkinnedMesh, Vector3 } from 'three'
import { clone } from 'three/addons/utils/SkeletonUtils.js'
import heroUrl from '../assets/hero.glb?url'
import { Essential, NO_DECODERS } from './scenery.tsx'

/** A copy with its own skeleton, and its own coat to dye. */
function copyOf(scene: Object3D): { object: Object3D; coat: MeshStandardMaterial; dispose(): void } {
  const object = clone(scene)
  const skins = object.children.filter((child) => child instanceof SkinnedMesh)
  const dyed = object.getObjectByName('Coat') as SkinnedMesh
  const coat = (dyed.material as MeshStandardMaterial).clone()
  dyed.material = coat
  for (const skin of skins) {
    skin.castShadow = true
    skin.receiveShadow = true
  }
  function dispose(): void {
    coat.dispose()
    for (const skin of skins) skin.skeleton.dispose()
  }
  return { object, coat, dispose }
}

function clipFor({ x, y, z }: Vector3): string {
  const speed = Math.hypot(x, z)
  if (Math.abs(y) > 1.5 + speed * 0.5) return 'Jump'
  if (speed > 5.5) return 'Run'
  return speed > 0.4 ? 'Walk' : 'Idle'
}

interface HeroProps {
  colour?: string
  /** What it rides, whose movement is not its own. */
  vehicle?: Object3D | null
}

/** It chooses its clips by how it is being moved. */
function Figure({ colour = '#e8603c', vehicle }: HeroProps): ReactNode {
  const { scene, animations } = useGLTF(heroUrl, ...NO_DECODERS)
  const { object, coat, dispose } = useMemo(() => copyOf(scene), [scene])
  const { actions, names } = useAnimations(animations, object)
  const last = useMemo(() => ({ position: new Vector3(), vehicle: null as HeroProps['vehicle'] }), [])
  useEffect(() => dispose, [dispose])
  useEffect(() => void coat.color.set(colour), [coat, colour])
  useEffect(() => {
    for (const name of names) actions[name]?.setEffectiveWeight(Number(name === 'Idle')).play()
  }, [actions, names])
  useFrame((_, seconds) => {
    if (seconds === 0) return
    const now = object.getWorldPosition(new Vector3())
    vehicle?.worldToLocal(now)
    const wanted = vehicle === last.vehicle ? clipFor(now.clone().sub(last.position).divideScalar(seconds)) : 'Idle'
    last.position.copy(now)
    last.vehicle = vehicle
    for (const [name, action] of Object.entries(actions)) {
      if (action) action.weight = MathUtils.damp(action.weight, Number(name === wanted), 10, seconds)
    }
  })
  return <primitive object={object} />
}

export const Hero = (props: HeroProps): ReactNode => (
  <Essential>
    <Figure {...props} />
  </Essential>
)
