import type { Agent, AgentObject } from '../../navigation/index.ts'
import type { Vec3, WorldApi, ZoneId } from '../../world/api/index.ts'

/** A place is a value of zone state that belongs to no zone, so each world's name has its own. */
const NO_ZONE = '' as ZoneId
const SECONDS_BETWEEN_WRITES = 3
/** Each write goes to the storage at once. */
const WRITES_A_FRAME = 4

interface SavedAgent {
  agent: Agent
  object: AgentObject
  key: string
  /** Null until its place has been read. */
  written: string | null
}

const isPlace = (value: unknown): value is Vec3 =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite)

/** Keeps agents' places in zone state. */
export class SavedAgents {
  readonly #all = new Map<Agent, SavedAgent>()
  #due: SavedAgent[] = []
  #secondsToNextWrites = 0
  #state: WorldApi['state'] | null = null

  add(agent: Agent, object: AgentObject, name: string): void {
    const saved = { agent, object, key: `seamwalk agent ${name}`, written: null }
    if ([...this.#all.values()].some(({ key }) => key === saved.key)) {
      throw new Error(`Two agents are saved as "${name}". Give each its own \`saveAs\`.`)
    }
    this.#all.set(agent, saved)
    this.#restore(saved)
  }

  remove(agent: Agent): void {
    const saved = this.#all.get(agent)
    if (saved) this.#write(saved)
    this.#all.delete(agent)
  }

  /** Call once the world's name is known, and with null when the world goes. */
  setState(state: WorldApi['state'] | null): void {
    if (!state) this.flush()
    this.#state = state
    for (const saved of this.#all.values()) if (saved.written === null) this.#restore(saved)
  }

  update(seconds: number): void {
    this.#secondsToNextWrites -= seconds
    if (this.#due.length === 0 && this.#secondsToNextWrites <= 0) {
      this.#due = [...this.#all.values()]
      this.#secondsToNextWrites = SECONDS_BETWEEN_WRITES
    }
    for (const saved of this.#due.splice(0, WRITES_A_FRAME)) if (this.#all.has(saved.agent)) this.#write(saved)
  }

  readonly flush = (): void => {
    for (const saved of this.#all.values()) this.#write(saved)
  }

  #restore(saved: SavedAgent): void {
    if (!this.#state) return
    const place = this.#state.get(NO_ZONE, saved.key)
    if (isPlace(place)) Object.assign(saved.object.position, { x: place[0], y: place[1], z: place[2] })
    saved.written = String(saved.agent.place())
  }

  #write(saved: SavedAgent): void {
    const place = saved.agent.place()
    if (saved.written === null || saved.written === String(place)) return
    saved.written = String(place)
    this.#state?.set(NO_ZONE, saved.key, place)
  }
}
