import { type Camera, Vector3 } from 'three'
import { createObserver, type Observer } from '../streaming/occupancy.ts'
import type { Destination } from '../streaming/travel.ts'
import type { Body } from './body.ts'

/** The bodies that observe a world. With none, the camera does. */
export interface Bodies {
  /** The player, or else the first observer, or else the camera. */
  readonly lead: Body
  readonly isBareCamera: boolean
  /** The lead's, once it is somewhere. */
  readonly observer: Observer | null
  add(body: Body): () => void
  /** Puts the lead at the end of a travel. */
  place(destination: Destination): void
  update(seconds: number): void
  /** Fills `observers` with where each body is now, the lead first. */
  observe(observers: Set<Observer>): void
}

export function createBodies(camera: () => Camera, onChange: (newPlayer: boolean) => void): Bodies {
  const eye = new Vector3()
  const cameraBody: Body = {
    position: () => camera().getWorldPosition(eye).toArray(),
    place: ({ position }) => camera().position.fromArray(position),
  }
  const all = new Map<Body, Observer | null>([[cameraBody, null]])
  let lead = cameraBody

  function chooseLead(): void {
    const [before, list] = [lead, [...all.keys()]]
    lead = list.find((body) => body.player) ?? list[1] ?? cameraBody
    onChange(lead !== before && lead.player !== undefined)
  }

  return {
    get lead() {
      return lead
    },
    get isBareCamera() {
      return lead === cameraBody
    },
    get observer() {
      return all.get(lead) ?? null
    },
    add(body) {
      all.set(body, null)
      chooseLead()
      return () => {
        all.delete(body)
        chooseLead()
      }
    },
    place(where) {
      lead.place(where)
      all.set(lead, createObserver(lead.position() ?? where.position, where.zone ? [where.zone] : []))
    },
    update(seconds) {
      for (const body of all.keys()) body.player?.update(seconds)
    },
    observe(observers) {
      observers.clear()
      for (const body of [lead, ...all.keys()]) {
        const position = body === cameraBody && lead !== cameraBody ? null : body.position()
        if (!position) continue
        const observer = all.get(body) ?? createObserver(position)
        observer.position = position
        all.set(body, observer)
        observers.add(observer)
      }
    },
  }
}
