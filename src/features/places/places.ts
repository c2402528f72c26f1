import type { Marker, Plugin, PluginContext, ZoneId } from '../../world/api/index.ts'
import { isInMatch } from '../in-match.ts'
import { findPlaces } from './find-places.ts'
import { type PlacesLabels, PlacesView } from './places-view.ts'
import { PlaceVisit } from './visit.ts'

export interface PlacesOptions {
  /** In place of "Places", "Previous place" and "Next place". */
  labels?: Partial<PlacesLabels>
}

const LABELS: PlacesLabels = { places: 'Places', previous: 'Previous place', next: 'Next place' }

/** The places of one world, and the visit that is under way. */
class PlaceList implements Plugin {
  readonly #context: PluginContext
  readonly #labels: PlacesLabels
  readonly #canvas: HTMLElement
  #places: Marker<ZoneId>[] = []
  #current = -1
  #view: PlacesView | null = null
  #visit: PlaceVisit | null = null
  /** What the list is of, or is being read for. */
  #read: { info: unknown; layers: unknown; isDone: boolean } | null = null

  constructor(context: PluginContext, labels: PlacesLabels) {
    this.#context = context
    this.#labels = labels
    this.#canvas = context.host.renderer.domElement
    this.#canvas.addEventListener('pointerdown', this.#interrupt)
  }

  update(): void {
    const { world } = this.#context
    if (isInMatch(world)) {
      this.#read = null
      this.#visit?.end()
      if (this.#view) this.#show([])
      return
    }
    const { ready, layers } = world.store.getState()
    const info = world.info()
    // The first step does not wait for the list.
    if (!ready || (info === this.#read?.info && layers === this.#read.layers)) return
    const read = { info, layers, isDone: false }
    this.#read = read
    // The world has reported a failure already.
    void findPlaces(world)
      .catch(() => [])
      .then((places) => {
        read.isDone = true
        if (this.#read === read) this.#show(places)
      })
  }

  isSettled(): boolean {
    return this.#read?.isDone ?? true
  }

  dispose(): void {
    this.#read = null
    this.#canvas.removeEventListener('pointerdown', this.#interrupt)
    this.#visit?.end()
    this.#view?.dispose()
  }

  #show(places: Marker<ZoneId>[]): void {
    const current = this.#places[this.#current]
    this.#places = places
    this.#current = places.findIndex(({ name, zone }) => name === current?.name && zone === current.zone)
    if (places.length === 0) {
      this.#view?.dispose()
      this.#view = null
      return
    }
    this.#view ??= new PlacesView(this.#canvas, { labels: this.#labels, onChoose: this.#choose, onStep: this.#step })
    const names = places.map(({ name }) => name)
    this.#view.show(names, this.#current)
  }

  readonly #interrupt = (): void => this.#visit?.interrupt()

  readonly #step = (by: number): void => {
    const count = this.#places.length
    const from = this.#current < 0 && by < 0 ? 0 : this.#current
    this.#choose((from + by + count) % count)
  }

  readonly #choose = (index: number): void => {
    this.#current = index
    this.#view?.announce(index)
    this.#visit?.end()
    this.#visit = new PlaceVisit(this.#context, this.#places[index])
    // The store has a failed travel's error, and the overlay shows it.
    this.#visit.done.catch(() => {})
    this.#context.host.invalidate()
  }
}

/** Lists the files' named cameras under a button, and takes the visitor to them. With none, it shows nothing. */
export const places = ({ labels }: PlacesOptions = {}): Plugin => ({
  setup: (context) => ({ dispose: context.world.addPlugin(new PlaceList(context, { ...LABELS, ...labels })) }),
})
