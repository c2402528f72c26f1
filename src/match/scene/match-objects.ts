import { CylinderGeometry, Mesh, MeshBasicMaterial } from 'three'
import type { PluginContext, Vec3 } from '../../world/api/index.ts'
import type { GameClient } from '../client/client.ts'
import type { CreateAvatar } from './avatar.ts'
import { RemotePlayer } from './remote-player.ts'

const MARKER_BEAM = { radius: 0.35, height: 60 }

type Beam = Mesh<CylinderGeometry, MeshBasicMaterial>

function createBeam(): Beam {
  const beam = new Mesh(
    new CylinderGeometry(0, MARKER_BEAM.radius, MARKER_BEAM.height, 12, 1, true),
    new MeshBasicMaterial({ color: '#ffe27a', transparent: true, opacity: 0.55, depthWrite: false, fog: false }),
  )
  beam.name = 'marker'
  return beam
}

/** Draws the other players, and the mode's marker. */
export class MatchObjects {
  readonly #context: PluginContext
  readonly #client: GameClient
  readonly #players = new Map<string, RemotePlayer>()
  #beam: Beam | null = null

  constructor(context: PluginContext, client: GameClient) {
    this.#context = context
    this.#client = client
  }

  update(createAvatar: CreateAvatar, seconds: number): void {
    const { view } = this.#client.store.getState()
    this.#showMarker(view?.marker ?? null)
    const others = view?.players.filter(({ id, inPlay }) => inPlay && id !== view.you) ?? []
    for (const id of this.#players.keys()) if (!others.some((player) => player.id === id)) this.#removePlayer(id)
    for (const player of others) {
      const remote = this.#players.get(player.id) ?? new RemotePlayer(this.#context, player, createAvatar(player))
      this.#players.set(player.id, remote)
      remote.update(player, this.#client.poseBuffers.get(player.id), seconds)
    }
  }

  /** The next `update` makes them again. */
  removePlayers(): void {
    for (const id of this.#players.keys()) this.#removePlayer(id)
  }

  dispose(): void {
    this.#showMarker(null)
    this.removePlayers()
  }

  #removePlayer(id: string): void {
    const remote = this.#players.get(id)
    this.#players.delete(id)
    remote?.dispose()
  }

  #showMarker(position: Vec3 | null): void {
    if (position) {
      this.#beam ??= createBeam()
      if (!this.#beam.parent) this.#context.host.scene.add(this.#beam)
      this.#beam.position.set(position[0], position[1] + MARKER_BEAM.height / 2, position[2])
    } else if (this.#beam) {
      this.#beam.removeFromParent()
      this.#beam.geometry.dispose()
      this.#beam.material.dispose()
      this.#beam = null
    }
  }
}
