import { useFrame, useLoader } from '@react-three/fiber'
import { type ReactNode, useEffect, useMemo } from 'react'
import { AnimationMixer, MathUtils, type MeshStandardMaterial, type Object3D, SkinnedMesh, Vector3 } from 'three'
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { clone } from 'three/addons/utils/SkeletonUtils.js'
import heroUrl from '../assets/hero.glb?url'
import { Essential } from './scenery.tsx'

interface Puppet {
  object: Object3D
  coat: MeshStandardMaterial
  update(seconds: number): void
  dispose(): void
}

/** It chooses its clips by how it is being moved, so it needs to be told nothing. */
function createPuppet({ scene, animations }: GLTF): Puppet {
  const object = clone(scene)
  const skins = object.children.filter((child) => child instanceof SkinnedMesh)
  const dyed = object.getObjectByName('Coat') as SkinnedMesh
  const coat = (dyed.material as MeshStandardMaterial).clone()
  dyed.material = coat
  for (const skin of skins) skin.castShadow = skin.receiveShadow = true
  const mixer = new AnimationMixer(object)
  const actions = animations.map((clip) =>
    mixer
      .clipAction(clip)
      .setEffectiveWeight(Number(clip.name === 'Idle'))
      .play(),
  )
  const [last, now] = [new Vector3(), new Vector3()]
  return {
    object,
    coat,
    update(seconds) {
      if (seconds === 0) return
      object.getWorldPosition(now)
      const [speed, climb] = [Math.hypot(now.x - last.x, now.z - last.z) / seconds, Math.abs(now.y - last.y) / seconds]
      last.copy(now)
      const wanted = climb > 1.5 + speed * 0.5 ? 'Jump' : speed > 5.5 ? 'Run' : speed > 0.4 ? 'Walk' : 'Idle'
      for (const action of actions)
        action.weight = MathUtils.damp(action.weight, Number(action.getClip().name === wanted), 10, seconds)
      mixer.update(seconds)
    },
    dispose() {
      coat.dispose()
      for (const skin of skins) skin.skeleton.dispose()
    },
  }
}

function Figure({ colour }: { colour: string }): ReactNode {
  const gltf = useLoader(GLTFLoader, heroUrl)
  const puppet = useMemo(() => createPuppet(gltf), [gltf])
  useEffect(() => puppet.dispose, [puppet])
  useEffect(() => void puppet.coat.color.set(colour), [puppet, colour])
  useFrame((_, seconds) => puppet.update(seconds))
  return <primitive object={puppet.object} />
}

export const Hero = ({ colour = '#e8603c' }: { colour?: string }): ReactNode => (
  <Essential>
    <Figure colour={colour} />
  </Essential>
)
