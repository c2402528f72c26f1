import { zonesUnderfoot } from '../../streaming/travel/underfoot.ts'
import type { PlayerController, PlayerHandle } from '../api/player.ts'
import type { WorldParts } from '../parts.ts'
import { isPending } from '../physics/late-physics.ts'

type PlayerObserverParts = Pick<
  WorldParts,
  'store' | 'travel' | 'observers' | 'readiness' | 'physics' | 'plugins' | 'navigation'
>

/** While physics is on its way, has the player look from its start, and lifts the cover once that place is drawn. */
function showPreview({ store, travel }: PlayerObserverParts, player: PlayerController): void {
  const { streamer, shown } = travel.active
  if (!streamer?.destination || !travel.destination || !player.preview) return
  player.preview(travel.destination)
  const underfoot = zonesUnderfoot(streamer.graph.zones, streamer.destination)
  const versions = shown()
  if (underfoot.length === 0 || !underfoot.every((id) => versions.get(id) === 'closeup')) return
  travel.screenFade.reveal()
  if (!store.getState().preview) store.setState({ preview: true })
}

/** Makes a player the primary observer, and looks after it when a new bake changes its ground. */
export function addPlayerObserver(parts: PlayerObserverParts, player: PlayerController): PlayerHandle {
  const { store, travel, observers, physics, plugins } = parts
  if (!physics) throw new Error('The player needs physics. Give createWorld the result of createPhysics.')
  const keeper = physics.createPlaceKeeper(parts, () => player.shape())
  const status: PlayerController['status'] = () =>
    keeper.isHolding ? { ...player.status(), held: true, landing: false } : player.status()

  function update(seconds: number): void {
    const pose = player.pose()
    if (isPending(physics)) showPreview(parts, player)
    else if (pose && store.getState().preview) store.setState({ preview: false })
    keeper.update(pose && !player.status().flying ? pose.position : null, seconds)
  }

  const removals = [
    plugins.add({ update, isSettled: () => !keeper.isSearching }),
    observers.add({
      spawns: true,
      isHeld: () => status().held,
      error: () => keeper.error,
      position: () => player.pose()?.position ?? null,
      place: (destination) => player.place(destination),
      player: { pose: () => player.pose(), status, walk: (points, options) => player.walk(points, options) },
    }),
  ]
  return {
    isHeld: () => travel.isTravelling || keeper.isHolding,
    dispose() {
      for (const remove of removals) remove()
    },
  }
}
