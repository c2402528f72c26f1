import type { Agent, Navigation } from 'seamwalk/navigation'
import type { Marker, Plugin } from 'seamwalk/three'
import { CapsuleGeometry, Mesh, MeshStandardMaterial } from 'three'

/** Sends a guard from each marker with the property `post` to the next, and so on round them all. */
export const patrols = (nav: Navigation): Plugin => ({
  setup({ world, host }) {
    // An agent's origin is at its feet.
    const geometry = new CapsuleGeometry(0.3, 1.1).translate(0, 0.85, 0)
    const material = new MeshStandardMaterial({ color: 'crimson' })
    const guards = new Map<Agent, Mesh>()

    async function patrol(posts: Marker[], first: number): Promise<void> {
      const body = new Mesh(geometry, material)
      body.name = 'Guard'
      body.position.fromArray(posts[first].position)
      host.scene.add(body)
      const agent = nav.addAgent(body, { speed: 2.5 })
      guards.set(agent, body)
      // A post that cannot be reached is passed over.
      for (let next = first + 1; guards.has(agent); next++) await agent.goTo(posts[next % posts.length].position)
    }

    function dismissAll(): void {
      for (const [agent, body] of guards) {
        agent.dispose()
        body.removeFromParent()
      }
      guards.clear()
    }

    return {
      async worldOpened() {
        const posts = await world.findMarkers({ property: 'post' })
        posts.sort((a, b) => Number(a.properties.post) - Number(b.properties.post))
        dismissAll()
        for (const first of posts.keys()) patrol(posts, first).catch(console.error)
      },
      lateUpdate() {
        for (const [agent, body] of guards) body.visible = agent.isOnGround
      },
      dispose: dismissAll,
    }
  },
})
