import type { Navigation } from '../api/navigation.ts'
import type { Plugin } from '../api/world-api.ts'

/** Holds a world's navigation: the app's own plugin, or else one that is downloaded when it is first asked for. */
export class NavigationSlot {
  readonly #download: () => Promise<Plugin & Navigation>
  readonly #add: (plugin: Plugin) => void
  #plugins: Navigation[] = []

  constructor(download: () => Promise<Plugin & Navigation>, add: (plugin: Plugin) => void) {
    this.#download = download
    this.#add = add
  }

  /** Returns the cancel. */
  readonly set = (navigation: Navigation): (() => void) => {
    this.#plugins.push(navigation)
    return () => {
      this.#plugins = this.#plugins.filter((each) => each !== navigation)
    }
  }

  readonly get = async (): Promise<Navigation> => {
    const spare = this.#plugins.length === 0 ? await this.#download() : null
    if (spare && this.#plugins.length === 0) this.#add(spare)
    const navigation = this.#plugins.at(-1)
    if (!navigation) throw new Error('The world has been disposed of.')
    return navigation
  }
}
