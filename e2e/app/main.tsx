// An app on the public API, which tests shape through `window.show` and inspect through `window.app`.
import { Canvas, useFrame, useThree } from '@react-three/fiber'
import { CuboidCollider, Physics, RigidBody, useRapier } from '@react-three/rapier'
import { StrictMode, Suspense, useEffect, useRef, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { unstable_IdlePriority, unstable_scheduleCallback } from 'scheduler'
import { Game } from 'seamwalk/game/react'
import { matchHud } from 'seamwalk/game/three'
import {
  Ambience,
  LoadingOverlay,
  LooseThings,
  Navigation,
  Player,
  Sound,
  Things,
  useAgent,
  useContentReady,
  useNavigation,
  useObserver,
  useWorld,
  useZone,
  World,
  Zone,
} from 'seamwalk/react'
import { wind } from '../../examples/plain-three/wind.ts'
import { compareWithGltfLoader, drawInPlainViewer } from './reference.ts'

const app = {
  zones: {},
  observers: [],
  mounted: {},
  things: {},
  walkers: {},
  events: [],
  log: [],
  pointed: [],
  compareWithGltfLoader,
  drawInPlainViewer,
}

/** react-three-fiber disposes of unmounted objects when React is idle. This resolves once it has. */
app.idle = () => new Promise((done) => unstable_scheduleCallback(unstable_IdlePriority, () => done()))

function Expose() {
  app.three = useThree()
  return null
}

function ExposeRapier() {
  const { world: physics, rapier } = useRapier()
  Object.assign(app, { physics, rapier })
  return null
}

const MaybePhysics = ({ isOn, children }) =>
  isOn ? (
    <Physics>
      <ExposeRapier />
      {children}
    </Physics>
  ) : (
    children
  )

function Listen() {
  const world = useWorld()
  useEffect(() => {
    app.world = world
    const record = (list, names) => names.map((name) => world.on(name, (event) => app[list].push({ name, ...event })))
    const cancels = [
      ...record('events', ['enter', 'exit', 'error', 'overBudget']),
      ...record('log', ['travel', 'attach', 'free', 'spawn', 'ready', 'audio']),
    ]
    return () => {
      app.world = null
      for (const cancel of cancels) cancel()
    }
  }, [world])
  return null
}

function Watch({ id }) {
  app.zones[id] = useZone(id)
  return (
    <Zone id={id}>
      <Alive id={id} />
    </Zone>
  )
}

function Alive({ id }) {
  useEffect(() => {
    app.mounted[id] = true
    return () => void delete app.mounted[id]
  }, [id])
  return null
}

function Thing(thing) {
  useEffect(() => {
    app.things[thing.id] = thing
    return () => void delete app.things[thing.id]
  })
  return (
    thing.body && (
      <RigidBody {...thing.body} colliders="ball">
        <mesh name={`body of ${thing.id}`}>
          <sphereGeometry args={[0.4]} />
        </mesh>
      </RigidBody>
    )
  )
}

function Slow({ ready }) {
  useContentReady(ready)
  return null
}

function Drone({ index, at }) {
  const ref = useRef(null)
  app.observers[index] = { ref, ...useObserver(ref) }
  return <group ref={ref} position={at} />
}

/** Asks for a route as it mounts, and walks as soon as it is an agent. */
function Walker({ name, from, to, speed }) {
  const ref = useRef(null)
  const nav = useNavigation()
  const agent = useAgent(ref, { speed, saveAs: name })
  app.walkers[name] ??= {}
  const seen = Object.assign(app.walkers[name], { ref, nav, agent })
  const [trip] = useState({ from, to })
  useEffect(() => {
    seen.route = nav.findRoute(trip.from, trip.to)
  }, [nav, seen, trip])
  useEffect(() => {
    seen.result = agent?.goTo(trip.to)
  }, [agent, seen, trip])
  return <group ref={ref} position={trip.from} />
}

const walkersOf = (list) => list.map((walker) => <Walker key={walker.name} {...walker} />)

/** Calls `app[name]`, if a test has set it, in an ordinary `useFrame`. */
function EachFrame({ name }) {
  useFrame((_, seconds) => app[name]?.(seconds))
  return null
}

function Raft({ at }) {
  const expose = (body) => {
    app.raft = body
  }
  return (
    <RigidBody type="kinematicPosition" name="raft" position={at} ref={expose}>
      <CuboidCollider args={[2, 0.2, 2]} />
    </RigidBody>
  )
}

const Avatar = ({ player }) => <mesh name={`avatar of ${player.name}`} />

/** React's game, with plain three's HUD. */
function Match() {
  const world = useWorld()
  useEffect(() => world.addPlugin(matchHud({ menu: true })), [world])
  return <Game avatar={Avatar} />
}

const recordPointer = (names) =>
  Object.fromEntries(names.map((name) => [name, ({ exported }) => app.pointed.push(`${name} ${exported?.name}`)]))

function rendererOf(options) {
  if (!location.search.includes('renderer=webgpu')) return options
  return async ({ canvas }) => {
    const { WebGPURenderer, PMREMGenerator } = await import('three/webgpu')
    app.PMREMGenerator = PMREMGenerator
    return new WebGPURenderer({ canvas, ...options }).init()
  }
}

const root = createRoot(document.getElementById('app'))
window.app = app
window.show = ({
  player = false,
  overlay = false,
  watch = [],
  drones = [],
  walkers = [],
  navigation,
  sensor,
  raft,
  shadows = false,
  frameloop,
  ambience = false,
  contentReady = true,
  windMetres,
  physics = true,
  sound = false,
  game = false,
  canvas = {},
  pointer = [],
  ...world
}) =>
  root.render(
    <StrictMode>
      <Canvas
        dpr={1}
        shadows={shadows && 'percentage'}
        frameloop={frameloop}
        camera={canvas.camera}
        gl={rendererOf({ antialias: false, preserveDrawingBuffer: true, ...canvas.gl })}
      >
        <color attach="background" args={['#304860']} />
        {!ambience && <hemisphereLight args={['#fff', '#654', 1]} />}
        {!ambience && <directionalLight position={[2, 5, 4]} intensity={2} castShadow />}
        <EachFrame name="beforeWorld" />
        <Suspense>
          <MaybePhysics isOn={physics}>
            <Expose />
            {sensor && (
              <CuboidCollider
                sensor
                args={[1, 2, 4]}
                position={sensor}
                onIntersectionEnter={() => app.events.push({ name: 'sensor' })}
              />
            )}
            {raft && <Raft at={raft} />}
            {world.source && (
              <World
                expose
                plugins={windMetres ? [wind('Foliage', windMetres)] : []}
                {...recordPointer(pointer)}
                {...world}
              >
                <Listen />
                <EachFrame name="afterWorld" />
                <Slow ready={contentReady} />
                <Things name="chest" component={Thing} />
                {physics && <LooseThings property="bouncy" component={Thing} />}
                {ambience && <Ambience />}
                {player && <Player {...player} />}
                {game && <Match />}
                {sound && <Sound />}
                {overlay && <LoadingOverlay />}
                {walkersOf(walkers)}
                {navigation && <Navigation>{walkersOf(navigation)}</Navigation>}
                {watch.map((id) => (
                  <Watch key={id} id={id} />
                ))}
                {drones.map((at, index) => (
                  <Drone key={String(at)} index={index} at={at} />
                ))}
              </World>
            )}
          </MaybePhysics>
        </Suspense>
      </Canvas>
    </StrictMode>,
  )
