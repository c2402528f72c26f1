import { type ReactNode, useContext, useEffect } from 'react'
import { ConnectContext } from './early-world.tsx'
import { FindPhysics, type PhysicsContext } from './physics-context.ts'
import { useRapierPhysics } from './rapier-physics.ts'

function Connection({ physicsContext }: { physicsContext: PhysicsContext }): null {
  const connect = useContext(ConnectContext)
  const open = useRapierPhysics(physicsContext)
  if (!connect || !open) throw new Error('<ConnectPhysics> must be inside a <Physics> that is inside an <EarlyWorld>.')
  useEffect(() => {
    connect({ open })
    return () => connect(null)
  }, [connect, open])
  return null
}

/** Makes the zones of the enclosing `<EarlyWorld>` solid in the enclosing `<Physics>`. */
export function ConnectPhysics(): ReactNode {
  return <FindPhysics>{(context) => <Connection physicsContext={context} />}</FindPhysics>
}
