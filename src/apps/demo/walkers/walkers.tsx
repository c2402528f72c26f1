import { useAnimations, useGLTF } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { type ReactNode, useEffect, useMemo, useRef } from 'react'
import { Navigation, useAgent, useWorld, type Vec3 } from 'seamwalk/react'
import { type AnimationClip, MathUtils, type Object3D, type SkinnedMesh, Sphere } from 'three'
import walkersUrl from '../assets/walkers.glb?url'
import { NO_DECODERS } from '../scenery/scenery.tsx'
import { wordsOf } from '../things/lines.ts'
import { distanceBetween } from '../things/near.ts'
import { useSpeech } from '../things/villager.tsx'
import { useProgress } from '../use-progress.ts'
import { CAST, placeAt, type WalkerPart } from './cast.ts'
import { Itinerary } from './itinerary.ts'

/** Metres from the player. An agent keeps to the ground at least this far out. */
const SEEN_WITHIN = 80
/** Metres a second, at which the feet of the Stroll clip do not slide. */
const STROLL_SPEED = 1.55
/** A longer move in one frame is through the inn's door. */
const LONGEST_STEP = 10
const GROW_SECONDS = 0.25

interface WalkerProps {
  part: WalkerPart
  /** The parent of its bones. Its name begins those of its clips. */
  figure: Object3D
  clips: AnimationClip[]
}

function Walker({ part, figure, clips }: WalkerProps): ReactNode {
  const world = useWorld()
  const ref = useRef<Object3D>(null)
  const agent = useAgent(ref, { speed: part.speed, saveAs: part.name })
  const itinerary = useMemo(() => agent && new Itinerary(agent, part, world.state), [agent, part, world])
  const start = useMemo(() => placeAt(part, 0), [part])
  const place = useMemo((): Vec3 => [...start], [start])
  const isNear = useSpeech(place, part.name, wordsOf(part.name, part.says, useProgress(world)))
  const { actions } = useAnimations(clips, figure)

  function animate(speed: number, seconds: number): void {
    const [idle, stroll] = [actions[`${figure.name} Idle`], actions[`${figure.name} Stroll`]]
    if (!idle || !stroll) return
    stroll.play().weight = MathUtils.damp(stroll.weight, Number(speed > 0.2), 8, seconds)
    stroll.timeScale = speed / STROLL_SPEED
    idle.play().weight = 1 - stroll.weight
  }

  useFrame((_, seconds) => {
    if (!agent || !itinerary) return
    itinerary.update(seconds, isNear)
    const hasJumped = distanceBetween(place, figure.position.toArray()) > LONGEST_STEP
    figure.position.toArray(place)
    const player = world.position()
    // All share one mesh, so a walker is hidden by being scaled to nothing.
    const isSeen = agent.isOnGround && !hasJumped && player !== null && distanceBetween(player, place) < SEEN_WITHIN
    figure.scale.setScalar(isSeen ? Math.min(1, figure.scale.x + seconds / GROW_SECONDS) : 0)
    if (!isSeen) return
    animate(Math.hypot(agent.velocity[0], agent.velocity[2]), seconds)
    if (!isNear || itinerary.isWalking) return
    const turn = Math.atan2(player[0] - place[0], player[2] - place[2]) - figure.rotation.y
    figure.rotation.y += Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, 6 * seconds)
  })
  return <primitive ref={ref} object={figure} position={start} scale={0} />
}

/** The villagers who walk about. They are one skinned mesh, so they take one draw, with the hero's program. */
export function Walkers(): ReactNode {
  const world = useWorld()
  const { nodes, animations } = useGLTF(walkersUrl, ...NO_DECODERS)
  const mesh = nodes.Walkers as SkinnedMesh
  const figures = useMemo(() => CAST.map((_, i) => nodes[`Walker${i}`]), [nodes])
  // It is never culled. Without a sphere, three would still skin every vertex to find one.
  const sphere = useMemo(() => new Sphere(), [])
  useEffect(() => world.warm(mesh), [world, mesh])
  useFrame(() => {
    mesh.visible = figures.some(({ scale }) => scale.x > 0)
  })
  return (
    <Navigation>
      <primitive object={mesh} boundingSphere={sphere} frustumCulled={false} castShadow receiveShadow />
      {CAST.map((part, i) => (
        <Walker key={part.name} part={part} figure={figures[i]} clips={animations} />
      ))}
    </Navigation>
  )
}
