import { modeSceneId } from '../../format/manifest.ts'
import { keyOf } from '../../streaming/plan.ts'
import { hasLasted } from '../../streaming/retry.ts'
import type { World } from '../../three/create-world.ts'
import { manifestUrlOf } from '../../three/open-index.ts'
import type { PlayerRequest } from '../rules/protocol.ts'
import type { FullView } from '../rules/view.ts'

/** A page's side of the ready barrier: it lays the mode's scene, takes the player to their spawn, and reports. */
export interface Spawner {
  /** The order that has been carried out, or null while one is under way. */
  readonly sequence: number | null
  update(view: FullView, seconds: number): void
  dispose(): void
}

type Step = 'due' | 'travelling' | 'there' | 'failed' | 'done'

const RETRY_SECONDS = 4

/** `home` is the URL of the lobby's world. */
export function createSpawner(world: World, home: string, send: (request: PlayerRequest) => void): Spawner {
  let job: { sequence: number; stage: Step; waited: number } | null = null
  let release: (() => void) | null = null

  function hold(wanted: boolean): void {
    if (!wanted) release?.()
    release = wanted ? (release ?? world.hold()) : null
  }

  function layScene({ mode, hasModeScene }: FullView): 'solid' | 'coming' | 'lost' {
    const { streamer, content } = world
    const [id, scene] = [modeSceneId(mode), streamer?.graph.manifest.game?.scenes.find(({ name }) => name === mode)]
    streamer?.setModeScene(hasModeScene && scene ? { id, asset: scene.asset } : null)
    if (!hasModeScene || content.isSolid(id)) return 'solid'
    return !scene || hasLasted(streamer?.assets.get(keyOf('scene', id))) ? 'lost' : 'coming'
  }

  function fail(mine: NonNullable<typeof job>): void {
    Object.assign(mine, { stage: 'failed', waited: 0 })
    if (job === mine) send({ type: 'failed', sequence: mine.sequence })
  }

  function depart(
    mine: NonNullable<typeof job>,
    { position, yaw, quiet }: FullView['spawnCommand'],
    source: string,
  ): void {
    mine.stage = position || source !== world.url ? 'travelling' : 'there'
    if (mine.stage === 'there') return
    world.travel(position && { position, yaw: yaw ?? undefined }, { source, quiet }).then(
      (result) => {
        // If a travel of the app's own has won, the order still stands.
        if (mine.stage === 'travelling') mine.stage = result === 'arrived' ? 'there' : 'due'
      },
      () => fail(mine),
    )
  }

  /** Ends a travel that is no longer wanted, with the player where they are. */
  function turnBack(): void {
    const here = world.lead.position()
    if (job?.stage === 'travelling' && world.travelling) world.travel(here, { quiet: true }).catch(() => {})
  }

  return {
    get sequence() {
      return job?.stage === 'done' ? job.sequence : null
    },
    update(view, seconds) {
      const { spawnCommand } = view
      const source = view.world === null ? home : manifestUrlOf(new URL(view.world, new URL('..', home)).href).href
      const scene = source === world.url ? layScene(view) : 'coming'
      if (job?.sequence !== spawnCommand.sequence) {
        if (!spawnCommand.position) turnBack()
        job = { sequence: spawnCommand.sequence, stage: 'due', waited: 0 }
      }
      job.waited += seconds
      if (job.stage === 'failed' && job.waited > RETRY_SECONDS && scene !== 'lost') job.stage = 'due'
      if (scene === 'lost' && job.stage !== 'failed' && job.stage !== 'done') {
        turnBack()
        fail(job)
      }
      if (job.stage === 'due') depart(job, spawnCommand, source)
      hold(scene === 'coming' && (job.stage === 'travelling' || job.stage === 'there'))

      // The cover lifts only after frames have been drawn from the new place.
      const { ready, transition } = world.store.getState()
      const isDrawn = ready && !world.travelling && (transition === null || transition === 'revealing')
      if (job.stage !== 'there' || scene !== 'solid' || !isDrawn) return
      job.stage = 'done'
      send({ type: 'synced', sequence: job.sequence })
    },
    dispose() {
      turnBack()
      job = null
      hold(false)
      world.streamer?.setModeScene(null)
    },
  }
}
