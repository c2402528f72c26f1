// A late frame owes many steps, and taking them all would make the next one late too. So it takes a few longer ones.
// No time is dropped, and Rapier's solver divides a longer step into more parts, so contacts and joints stay as stiff.
import type { World } from '@dimforge/rapier3d-compat'
import { wrapMethod } from '../tasks/wrap-method.ts'
import { appBodiesOf } from './app-bodies.ts'
import type { Engine } from './engine.ts'

type StepArguments = Parameters<World['step']>

/** A frame takes this many steps at most, while one of the app's bodies is awake. Otherwise it takes one. */
const MOST_STEPS = 4
/** Nor is a step much longer than this many seconds meanwhile. */
const LONGEST_STEP = 1 / 16
const ROUNDING = 1e-6

const hasAwakeBodies = (engine: Engine): boolean => [...appBodiesOf(engine)].some((body) => !body.isSleeping())

/**
 * Makes the next step as long as so many. Returns the undo. The prediction distance stays: once it reaches the underside
 * of a platform, Rapier 0.21 drops contacts on its top, and what lies there tips in.
 */
function lengthenStep(engine: Engine, steps: number): () => void {
  const parameters = engine.world.integrationParameters
  const { dt, numSolverIterations } = parameters
  parameters.dt = dt * steps
  if (hasAwakeBodies(engine)) parameters.numSolverIterations = numSolverIterations * steps
  return () => Object.assign(parameters, { dt, numSolverIterations })
}

/** Is told of each step that is due, and takes several of them as one. */
export class Stepper {
  readonly #engine: Engine
  readonly #step: (...args: StepArguments) => void
  #frameSeconds = 0
  /** Of this frame, for which no step has been asked yet. */
  #secondsLeft = 0
  #stepsOwed = 0

  constructor(engine: Engine, step: (...args: StepArguments) => void) {
    this.#engine = engine
    this.#step = step
  }

  /** Says how many seconds of steps are about to be asked for. With 0, each is taken as it comes. */
  beginFrame(seconds: number): void {
    this.#frameSeconds = seconds
    this.#secondsLeft = seconds
  }

  /** Asks for a step of the world's own timestep. All have been taken by the end of the frame. */
  step(...args: StepArguments): void {
    const { timestep } = this.#engine.world
    this.#stepsOwed++
    this.#secondsLeft -= timestep
    const isLast = this.#secondsLeft < timestep - ROUNDING
    if (isLast || this.#isDue(this.#stepsOwed * timestep)) this.#takeOwedSteps(args)
  }

  #isDue(secondsOwed: number): boolean {
    if (secondsOwed < Math.min(this.#frameSeconds / MOST_STEPS, LONGEST_STEP) - ROUNDING) return false
    return hasAwakeBodies(this.#engine)
  }

  #takeOwedSteps(args: StepArguments): void {
    const steps = this.#stepsOwed
    this.#stepsOwed = 0
    for (const listener of this.#engine.stepListeners) listener()
    const undo = steps > 1 ? lengthenStep(this.#engine, steps) : null
    try {
      this.#step(...args)
    } finally {
      undo?.()
    }
  }
}

export interface InterceptedSteps extends Pick<Stepper, 'beginFrame'> {
  dispose(): void
}

/**
 * `<Physics>` calls `step` itself, once for each timestep that has passed, and first copies the pose of every body.
 * This puts a `Stepper` behind that call, and leaves the zones' bodies out of the copying.
 */
export function interceptSteps(engine: Engine): InterceptedSteps {
  const { world, zoneOfBody } = engine
  const stepper = new Stepper(engine, world.step.bind(world))
  const unwrappers = [
    // A step of no time only brings queries up to date.
    wrapMethod(world, 'step', (earlier, ...args) => (world.timestep === 0 ? earlier(...args) : stepper.step(...args))),
    wrapMethod(world, 'forEachRigidBody', (earlier, visit) =>
      earlier((body) => {
        if (!zoneOfBody.has(body.handle)) visit(body)
      }),
    ),
  ]
  return {
    beginFrame: (seconds) => stepper.beginFrame(seconds),
    dispose() {
      if (engine.isAlive()) for (const unwrap of unwrappers) unwrap()
    },
  }
}
