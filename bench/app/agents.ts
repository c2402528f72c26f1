import type { Navigation, Vec3 } from 'seamwalk/three'

declare global {
  interface Window {
    /** Has an agent walk from each of some places to the others, for ever. Resolves when all have set out. */
    setOut(places: Vec3[], count: number): Promise<void>
    /** How many of them are moving. */
    agentsMoving(): number
  }
}

export function offerAgents(navigation: () => Promise<Navigation>): void {
  const velocities: Readonly<Vec3>[] = []
  window.agentsMoving = () => velocities.filter((velocity) => velocity.some(Boolean)).length
  window.setOut = async (places, count) => {
    const nav = await navigation()
    const waiting = new Set<Readonly<Vec3>>()
    for (let i = 0; i < count; i++) {
      const [x, y, z] = places[i % places.length]
      const agent = nav.addAgent({ position: { x, y, z }, rotation: { y: 0 } })
      const walkOn = (trip: number): Promise<void> =>
        agent.goTo(places[(i * 31 + trip * 17 + 7) % places.length]).then(() => walkOn(trip + 1))
      void walkOn(0)
      velocities.push(agent.velocity)
      waiting.add(agent.velocity)
    }
    while (waiting.size > 0) {
      await new Promise(requestAnimationFrame)
      for (const velocity of waiting) if (velocity.some(Boolean)) waiting.delete(velocity)
    }
  }
}
