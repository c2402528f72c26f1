// Importing `useRapier` would make every app install and download Rapier. So the context of `<Physics>` is found among
// a component's ancestors, through the same fields of React's by which react-three-fiber carries contexts into a canvas.
import type { RapierContext } from '@react-three/rapier'
import { Component, type Context, createContext, type ReactNode } from 'react'

export type PhysicsContext = Context<Partial<RapierContext>>

interface Fiber {
  return: Fiber | null
  /** For a provider, its context. */
  type: { $$typeof?: symbol } | null
  pendingProps: { value?: Partial<RapierContext> }
}

const NO_PHYSICS: PhysicsContext = createContext({})

function providesPhysics({ type, pendingProps }: Fiber): boolean {
  if (type?.$$typeof !== Symbol.for('react.context')) return false
  const { value } = pendingProps
  return typeof value === 'object' && value !== null && 'rapier' in value && 'rigidBodyStates' in value
}

/** Calls its child with the context of the enclosing `<Physics>`, or with an empty one. Only a class knows its fiber. */
export class FindPhysics extends Component<{ children(context: PhysicsContext): ReactNode }> {
  override render(): ReactNode {
    let fiber: Fiber | null = Reflect.get(this, '_reactInternals') as Fiber
    while (fiber && !providesPhysics(fiber)) fiber = fiber.return
    return this.props.children(fiber ? (fiber.type as PhysicsContext) : NO_PHYSICS)
  }
}
