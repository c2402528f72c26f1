import { withLinksOn } from '../../format/layers.ts'
import type { Manifest, ZoneEntry } from '../../format/manifest.ts'
import { buildOf } from '../../format/manifest-file.ts'
import { DEFAULT_SITE } from '../../format/site.ts'
import { distance } from '../../format/space.ts'
import { fileUrlOf } from '../../format/urls.ts'
import type { TravelController } from '../../streaming/travel/travel-controller.ts'
import type { ZoneState } from '../../streaming/zones/life-cycle.ts'
import { readZone, readZones } from '../../streaming/zones/whole-index.ts'
import { entriesOf } from '../../streaming/zones/zone-graph.ts'
import type { LayerName, LoadedZone, ObserverPlace, WorldInfo, ZoneId, ZoneInfo, Zones } from '../api/zones.ts'
import type { LoadedWorld } from '../load/loaded-world.ts'
import type { Observers } from '../observers/observers.ts'
import { box3Of, triggerVolumeOf } from './trigger-volume.ts'

function describeModes({ game }: Manifest, url: string): WorldInfo['modes'] {
  if (!game) return null
  const scenes = game.scenes.map(({ name, spawns, volumes, solids }) => {
    return { name, spawns, volumes, solids, triggers: volumes.map(({ bounds }) => triggerVolumeOf({ box: bounds })) }
  })
  return { rulesUrl: fileUrlOf(url, game.rules), scenes }
}

function describeSite({ site = DEFAULT_SITE }: Manifest, url: string): WorldInfo['site'] {
  const [logo, icon, picture] = [site.logo, site.icon, site.picture].map((file) => file && fileUrlOf(url, file))
  return { ...site, logo, icon, picture }
}

function describeWorld(manifest: Manifest, url: string): WorldInfo {
  const { name = '', settings, lights, partial = false } = manifest
  const modes = describeModes(manifest, url)
  const layers = (manifest.layers?.known ?? []) as LayerName[]
  const site = describeSite(manifest, url)
  return {
    url,
    name,
    site,
    build: buildOf(manifest),
    horizon: settings.horizon,
    lights,
    layers,
    environmentFeatures: manifest.environmentFeatures ?? ['studio'],
    navmesh: manifest.navmesh ?? null,
    isPartial: partial,
    modes,
  }
}

function describeZone(entry: ZoneEntry, urlOf: LoadedWorld['urlOf']): ZoneInfo {
  const { exits = [], cutscenes = [], ambience = {} } = entry
  return {
    id: entry.id as ZoneId,
    file: entry.source as ZoneId,
    layer: entry.layer as LayerName | undefined,
    bounds: box3Of(entry.bounds),
    solidBounds: entry.solid && box3Of(entry.solid),
    triggerBounds: box3Of(entry.triggerBounds),
    triggers: entry.triggers.map(triggerVolumeOf),
    neighbours: entry.neighbours as ZoneId[],
    exits: exits.map((exit) => ({ ...exit, volume: triggerVolumeOf(exit.volume) })),
    cutscenes: cutscenes.map(({ name, volume }) => ({ name, volume: triggerVolumeOf(volume) })),
    ambience: ambience.music ? { ...ambience, music: urlOf(ambience.music) } : ambience,
  }
}

/** Of an entry as it was baked. */
const describeAnyZone = (entry: ZoneEntry, { graph, urlOf }: LoadedWorld): ZoneInfo =>
  describeZone(withLinksOn(entry, graph?.layers ?? []), urlOf)

/** Keeps a value until one of the things that it was made from changes. */
class Memo<Value> {
  #last: { inputs: unknown[]; value: Value } | null = null

  get(inputs: unknown[], make: () => Value): Value {
    const isStale = this.#last?.inputs.some((input, i) => input !== inputs[i]) ?? true
    if (!this.#last || isStale) this.#last = { inputs, value: make() }
    return this.#last.value
  }
}

/** Shows the index of the open world as the public API has it, and so keeps the baked format private. */
export class ZoneIndex implements Zones {
  readonly #travel: Pick<TravelController<LoadedWorld>, 'current' | 'active' | 'isTravelling'>
  readonly #observers: Pick<Observers, 'primaryObserver' | 'isCameraOnly'>
  readonly #worlds = new WeakMap<Manifest, WorldInfo>()
  readonly #zones = new WeakMap<ZoneEntry, ZoneInfo>()
  readonly #known = new Memo<ZoneInfo[]>()
  readonly #occupied = new Memo<ZoneInfo[]>()
  #place: ObserverPlace | null = null

  constructor(travel: TravelController<LoadedWorld>, observers: Observers) {
    this.#travel = travel
    this.#observers = observers
  }

  infoOf({ graph, url }: LoadedWorld): WorldInfo | null {
    if (!graph) return null
    if (!this.#worlds.has(graph.manifest)) this.#worlds.set(graph.manifest, describeWorld(graph.manifest, url))
    return this.#worlds.get(graph.manifest) ?? null
  }

  readonly describe = (entry: ZoneEntry): ZoneInfo => {
    const info = this.#zones.get(entry) ?? describeZone(entry, this.#travel.current.urlOf)
    this.#zones.set(entry, info)
    return info
  }

  readonly get = (id: string): ZoneInfo | undefined => {
    const entry = this.#travel.current.graph?.zones.get(id.normalize())
    return entry && this.describe(entry)
  }

  readonly known = (): ZoneInfo[] => {
    const { graph } = this.#travel.current
    return this.#known.get([this.infoOf(this.#travel.current), graph?.revision], () =>
      [...(graph?.zones.values() ?? [])].map(this.describe),
    )
  }

  readonly find = async (id: string): Promise<ZoneInfo | undefined> => {
    const world = this.#travel.active
    const name = id.normalize()
    const entry = world.graph?.allZones.get(name) ?? (await world.readIndex((index) => readZone(index, name)))
    return entry && describeAnyZone(entry, world)
  }

  readonly findAll = async (): Promise<ZoneInfo[]> => {
    const world = this.#travel.active
    return ((await world.readIndex(readZones)) ?? []).map((entry) => describeAnyZone(entry, world))
  }

  readonly stateOf = (id: string): ZoneState => this.#travel.current.streamer?.stateOf(id.normalize()) ?? 'unloaded'

  readonly contentOf = (id: string): LoadedZone | undefined => {
    const { zones } = this.#travel.current
    return zones.attached.get(id.normalize()) ?? zones.warmCloseupOf(id.normalize())
  }

  readonly isSolid = (id: string): boolean => this.#travel.current.isSolid(id.normalize())

  readonly here = (): ObserverPlace | null => {
    const { current, isTravelling } = this.#travel
    const { primaryObserver: observer, isCameraOnly: isCamera } = this.#observers
    const { graph } = current
    if (!observer || !graph || isTravelling) return null
    const zones = this.#occupied.get([observer.zones, this.infoOf(current), graph.revision], () =>
      entriesOf(graph.zones, observer.zones).map(this.describe),
    )
    const last = this.#place
    if (last?.zones === zones && last.isCamera === isCamera && distance(observer.position, last.position) === 0)
      return last
    this.#place = { position: observer.position, zones, isCamera }
    return this.#place
  }
}
