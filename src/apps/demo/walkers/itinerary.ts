import type { Agent, GoToResult, WorldApi, ZoneId } from 'seamwalk/react'
import { placeAt, type WalkerPart } from './cast.ts'

/** How long a walker stands still for a player who stays near. */
const CHAT_SECONDS = 8
/** The zone whose state says where each is going. The agent keeps its own place. */
const HOME = 'harbour' as ZoneId

/** Sends one walker from stop to stop. */
export class Itinerary {
  readonly #agent: Pick<Agent, 'goTo' | 'stop'>
  readonly #part: WalkerPart
  readonly #state: Pick<WorldApi['state'], 'get' | 'set'>
  readonly #key: string
  #next: number
  #isWalking = false
  #restLeft: number
  #chatLeft = CHAT_SECONDS

  constructor(agent: Pick<Agent, 'goTo' | 'stop'>, part: WalkerPart, state: Pick<WorldApi['state'], 'get' | 'set'>) {
    this.#agent = agent
    this.#part = part
    this.#state = state
    this.#key = `${part.name} is going to`
    const goal = state.get(HOME, this.#key)
    const saved = part.stops.indexOf(goal as WalkerPart['stops'][number])
    this.#next = saved < 0 ? 1 : saved
    this.#restLeft = saved < 0 ? part.restSeconds : 0
  }

  get isWalking(): boolean {
    return this.#isWalking
  }

  update(seconds: number, isPlayerNear: boolean): void {
    this.#chatLeft = isPlayerNear ? this.#chatLeft - seconds : CHAT_SECONDS
    this.#restLeft -= seconds
    const isChatting = isPlayerNear && this.#chatLeft > 0
    if (isChatting && this.#isWalking) this.#agent.stop()
    if (!isChatting && !this.#isWalking && this.#restLeft <= 0) void this.#walk()
  }

  async #walk(): Promise<void> {
    const { stops, restSeconds } = this.#part
    this.#isWalking = true
    this.#state.set(HOME, this.#key, stops[this.#next])
    // The world reports a file that fails. The walker rests, and tries the next stop.
    const result = await this.#agent.goTo(placeAt(this.#part, this.#next)).catch((): GoToResult => 'unreachable')
    this.#isWalking = false
    if (result === 'superseded') return
    this.#next = (this.#next + 1) % stops.length
    this.#restLeft = restSeconds
  }
}
