import { useThree } from '@react-three/fiber'
import { useEffect } from 'react'
import { useWorld } from 'seamwalk/react'
import type { World } from 'seamwalk/three'
import { offerAgents } from './agents.ts'

function timed<Args extends unknown[]>(work: (...args: Args) => void, report: (ms: number) => void) {
  return (...args: Args): void => {
    const started = performance.now()
    work(...args)
    report(performance.now() - started)
  }
}

/** Puts the time of each frame's `world.update` and `renderer.render` into `window.frameTimes`. */
export function Timed(): null {
  const world = useWorld() as World
  const renderer = useThree(({ gl }) => gl)
  useEffect(() => {
    let update = 0
    window.frameTimes = []
    offerAgents(world.navigation)
    world.update = timed(world.update, (ms) => {
      update = ms
    })
    renderer.render = timed(renderer.render.bind(renderer), (render) => window.frameTimes.push({ update, render }))
  }, [world, renderer])
  return null
}
