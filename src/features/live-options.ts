/** A plugin whose options can change while it runs. */
export interface HasLiveOptions<Options> {
  /** Changes the options that are given. Undefined brings back an option's default. */
  setOptions(options: Options): void
}

/** A plugin's options: those that it was made with, under those that have been set since. */
export class LiveOptions<Options extends object> {
  readonly #given: Partial<Options>
  readonly #withDefaults: (options: Partial<Options>) => Options
  readonly #names: readonly (keyof Options)[]
  readonly #listeners = new Set<() => void>()
  #changes: Partial<Options> = {}
  #last: { chosen: Partial<Options>; options: Options }

  /** `withDefaults` returns every option that can change, and throws on a bad value. */
  constructor(given: Partial<Options>, withDefaults: (options: Partial<Options>) => Options) {
    this.#given = given
    this.#withDefaults = withDefaults
    this.#last = { chosen: { ...given }, options: withDefaults(given) }
    this.#names = Object.keys(this.#last.options) as (keyof Options)[]
  }

  /** It is the same object until an option changes. */
  get current(): Options {
    if (this.#names.some(this.#isOutdated)) this.#use(this.#changes)
    return this.#last.options
  }

  /** If it throws, nothing has changed. */
  readonly set = (changes: Partial<Options>): void => {
    const fixed = Object.keys(changes).find((name) => !this.#names.includes(name as keyof Options))
    if (fixed) throw new Error(`setOptions cannot change "${fixed}". It takes ${this.#names.join(', ')}.`)
    this.#use({ ...this.#changes, ...changes })
    for (const listener of this.#listeners) listener()
  }

  /** Calls a listener now, and after each `set`. Returns the cancel. */
  follow(listener: (options: Options) => void): () => void {
    const call = (): void => listener(this.current)
    call()
    this.#listeners.add(call)
    return () => {
      this.#listeners.delete(call)
    }
  }

  #use(changes: Partial<Options>): void {
    const chosen = { ...this.#given, ...changes }
    this.#last = { chosen, options: this.#withDefaults(chosen) }
    this.#changes = changes
  }

  /** The app still has the object that it gave, and may have written to it. */
  readonly #isOutdated = (name: keyof Options): boolean =>
    !(name in this.#changes) && !Object.is(this.#given[name], this.#last.chosen[name])
}
