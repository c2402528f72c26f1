import { DEFAULT_QUERY_FILTER } from 'navcat'
import { crowd } from 'navcat/blocks'
import type { AgentSize } from '../format/body.ts'
import { distance, minus, type Vec3 } from '../format/space.ts'
import type { MovingAgent } from './agent.ts'
import { between } from './refine.ts'
import type { NavSurface } from './surface.ts'
import type { Track } from './track.ts'

interface Member {
  agent: MovingAgent
  id: string
  body: crowd.Agent
  /** Where it was before the last step, in the world. */
  before: Vec3
  /** The track that its target is on. */
  track: Track | null
  /** The least that was left to its target, and the seconds since that last fell. */
  metresLeft: number
  secondsStuck: number
  /** Where it last began to squeeze past the others, until it is through. */
  squeezedAt: Vec3 | null
}

/** Seconds. A crowd takes steps of `usual` length, or of up to `longest` in a slow frame. */
const STEP = { usual: 1 / 20, longest: 1 / 8 }
/** An agent heads for a point of its track at most `ahead` metres on, and for the next once it is `near` that. */
const TARGET = { ahead: 8, near: 1 }
const ARRIVED_WITHIN = 0.1
/** Seconds without progress, after which it stops short of a taken goal, squeezes past the others, and gives up. */
const STUCK = { stopsShort: 0.75, squeezes: 2.5, givesUp: 10 }
const SQUEEZED_RADIUS = 0.05
/** Fewer samples than navcat's default, which takes three times as long. */
const AVOIDANCE = { ...crowd.DEFAULT_OBSTACLE_AVOIDANCE_PARAMS, horizTime: 1.5, adaptiveDivs: 5, adaptiveDepth: 2 }
const { ANTICIPATE_TURNS, OBSTACLE_AVOIDANCE } = crowd.CrowdUpdateFlags

/** Heights count for little, since those of a track are rough. */
function metresBetween(a: Vec3, b: Vec3): number {
  return Math.hypot(a[0] - b[0], Math.max(0, Math.abs(a[1] - b[1]) - 0.5), a[2] - b[2])
}

/** The agents around one observer. navcat's crowd steers them along their tracks, round each other and the observer. */
export class Crowd {
  readonly surface: NavSurface
  readonly #size: AgentSize
  readonly #crowd: crowd.Crowd
  readonly #members = new Map<string, Member>()
  readonly #ids = new Map<MovingAgent, string>()
  #secondsOwed = 0
  #observerBefore: Vec3 | null = null

  constructor(surface: NavSurface, size: AgentSize) {
    this.surface = surface
    this.#size = size
    this.#crowd = { ...crowd.create(size.radius), agentPlacementHalfExtents: [0.5, 1, 0.5] }
  }

  get agents(): MovingAgent[] {
    return [...this.#ids.keys()]
  }

  /** Returns false if there is no ground within reach of it. */
  add(agent: MovingAgent): boolean {
    const { follower } = agent
    const footing = this.surface.footingAt(follower.position)
    if (!footing) return false
    follower.position = this.surface.toWorld(footing.position)
    const id = this.#addBody(footing.position, agent.radius ?? this.#size.radius)
    const body = this.#crowd.agents[id]
    body.velocity = [agent.velocity[0], 0, agent.velocity[2]]
    this.#members.set(id, {
      agent,
      id,
      body,
      before: follower.position,
      track: null,
      metresLeft: 0,
      secondsStuck: 0,
      squeezedAt: null,
    })
    this.#ids.set(agent, id)
    return true
  }

  remove(agent: MovingAgent): void {
    const id = this.#ids.get(agent) as string
    const { track } = this.#members.get(id) as Member
    if (track && track === agent.follower.track) agent.follower.rejoinTrack()
    crowd.removeAgent(this.#crowd, id)
    this.#members.delete(id)
    this.#ids.delete(agent)
  }

  /** Moves its agents' objects, between their places before and after the last step. */
  update(seconds: number, observer: Vec3): void {
    this.#secondsOwed += seconds
    if (this.#secondsOwed >= STEP.usual) {
      const total = Math.floor(this.#secondsOwed / STEP.usual) * STEP.usual
      const steps = Math.ceil(total / STEP.longest)
      this.#secondsOwed -= total
      for (let i = 0; i < steps; i++) this.#step(total / steps, observer)
    }
    for (const { agent, before } of this.#members.values()) {
      agent.show(between(before, agent.follower.position, this.#secondsOwed / STEP.usual), seconds)
    }
  }

  #addBody(position: Vec3, radius: number): string {
    return crowd.addAgent(this.#crowd, this.surface.mesh, position, {
      ...{ radius, height: this.#size.height, maxSpeed: 0, maxAcceleration: 0, separationWeight: 0, updateFlags: 0 },
      collisionQueryRange: 1.5 + 2 * radius,
      queryFilter: DEFAULT_QUERY_FILTER,
      obstacleAvoidance: AVOIDANCE,
    })
  }

  #step(seconds: number, observer: Vec3): void {
    const moved = minus(observer, this.#observerBefore ?? observer)
    this.#observerBefore = observer
    let isStill = true
    for (const member of this.#members.values()) {
      const { agent, body } = member
      this.#steer(member, seconds)
      member.before = agent.follower.position
      const isPushed = distance(member.before, observer) < body.radius + this.#size.radius
      if (member.track || isPushed || body.velocity.some(Boolean)) isStill = false
    }
    if (isStill) return
    // The observer is an agent for one step, which goes on as it has, whatever is in its way.
    const id = this.#addBody(this.surface.toLocal(observer), this.#size.radius)
    const velocity = moved.map((metres) => (Math.abs(metres) < 2 ? metres / seconds : 0)) as Vec3
    Object.assign(this.#crowd.agents[id], { velocity, desiredVelocity: [...velocity] })
    crowd.update(this.#crowd, this.surface.mesh, seconds)
    crowd.removeAgent(this.#crowd, id)
    for (const { agent, body, track } of this.#members.values()) {
      // Without a track it may just have taken a path.
      if (track || agent.follower.track === null) agent.follower.position = this.surface.toWorld(body.position)
    }
  }

  #steer(member: Member, seconds: number): void {
    const { agent, body, id } = member
    const { follower } = agent
    if (member.track && member.track === follower.track) this.#watchProgress(member, member.track, seconds)
    const track = follower.track?.isOnGround ? follower.track : null
    if (track) this.#chooseTarget(member, track)
    // Once the target is gone, navcat still steers for the last corners.
    else if (member.track && crowd.resetMoveTarget(this.#crowd, id)) body.corners = []
    member.track = track
    body.maxSpeed = agent.speed
    body.maxAcceleration = agent.speed * 8
    if (track && member.secondsStuck > STUCK.squeezes) member.squeezedAt = follower.position
    else if (!track || (member.squeezedAt && distance(member.squeezedAt, follower.position) > TARGET.near))
      member.squeezedAt = null
    body.radius = member.squeezedAt ? SQUEEZED_RADIUS : (agent.radius ?? this.#size.radius)
    const avoids = track !== null && body.neis.length > 0 && !member.squeezedAt
    body.updateFlags = ANTICIPATE_TURNS | (avoids ? OBSTACLE_AVOIDANCE : 0)
  }

  #chooseTarget(member: Member, track: Track): void {
    const { agent, id } = member
    const { position } = agent.follower
    const near = TARGET.near + agent.speed * STEP.longest
    let isNew = track !== member.track
    while (!track.hasEnded && metresBetween(position, track.position()) < near) {
      track.skipAhead(TARGET.ahead)
      isNew = true
    }
    if (!isNew) return
    const target = this.surface.footingAt(track.position())
    if (target) crowd.requestMoveTarget(this.#crowd, id, target.polygon, target.position)
    member.metresLeft = Infinity
    member.secondsStuck = 0
  }

  #watchProgress(member: Member, track: Track, seconds: number): void {
    const { follower, speed } = member.agent
    const metresLeft = metresBetween(follower.position, track.position())
    member.secondsStuck += seconds
    if (metresLeft < member.metresLeft - speed * 0.1) Object.assign(member, { metresLeft, secondsStuck: 0 })
    if (track.hasEnded && metresLeft < ARRIVED_WITHIN + speed * seconds * 0.5) follower.takeNextTrack()
    else if (member.secondsStuck > STUCK.givesUp) follower.end('unreachable')
    else if (member.secondsStuck > STUCK.stopsShort && this.#isGoalTaken(member)) follower.end('arrived')
  }

  /** Whether it is up against someone who stands on its goal, or who has arrived at it too. */
  #isGoalTaken({ agent: { follower }, body }: Member): boolean {
    const { goal } = follower
    return body.neis.some(({ agentId, dist: squared }) => {
      const other = this.#members.get(agentId)?.agent.follower
      if (!goal || other?.goal || Math.sqrt(squared) > 2 * body.radius + TARGET.near) return false
      const place = other ? (other.arrivedAt ?? other.position) : (this.#observerBefore as Vec3)
      return metresBetween(place, goal) < 2 * body.radius
    })
  }
}
