import type { Plugin, PluginContext, Vec3 } from '../../world/api/index.ts'
import type { PoseLink } from './link.ts'

/** A start within so many metres of the link's place, on the map, is that place. */
const SAME_PLACE = 0.5
const NO_GROUND = "There is no ground at the link's place, so you are at the start."

/** Starts the player as a link says, even if the app or a save has another start. `onProblem` hears what was wrong with it. */
export function linkedStart(context: PluginContext, link: PoseLink, onProblem: (message: string) => void): Plugin {
  const { world, physics, setStart } = context
  const { position, problems, ...direction } = link
  if (world.store.getState().ready) return {}

  function hasGround([x, y, z]: Vec3): boolean {
    const { height, isReady } = world.groundAt([x, y + 1, z])
    // Ground that has only failed to load may still be there.
    return !physics || height !== null || !isReady || physics.fixedGroundBelow([x, y + 1, z], Infinity) !== null
  }

  async function correct(feet: Vec3, hasDirection: boolean): Promise<void> {
    const isElsewhere = position && Math.hypot(feet[0] - position[0], feet[2] - position[2]) > SAME_PLACE
    const needsTravel = isElsewhere || (!hasDirection && Object.keys(direction).length > 0)
    const options = { ...direction, transition: false }
    if (needsTravel && (await world.travel(position ?? feet, options)) === 'superseded') return
    if (!position || hasGround(world.position() ?? feet)) return
    onProblem(NO_GROUND)
    await world.travel(null, { transition: false })
  }

  const stopListening = world.on('spawn', (spawn) => {
    stopListening()
    if (problems.length > 0) onProblem(problems.join(' '))
    const hasDirection = position !== undefined && (spawn.yaw !== null || spawn.pitch !== null)
    // If a travel fails, the player stays, or falls and is caught as after any fall.
    correct(spawn.position, hasDirection).catch(() => {})
  })
  return { worldOpened: () => position && setStart({ position, ...direction }), dispose: stopListening }
}
