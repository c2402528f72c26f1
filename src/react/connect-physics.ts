import { useContext, useEffect } from 'react'
import { ConnectContext } from './early-world.tsx'
import { useRapierPhysics } from './rapier-physics.ts'

/** Makes the zones of the enclosing `<EarlyWorld>` solid in the enclosing `<Physics>`. */
export function ConnectPhysics(): null {
  const connect = useContext(ConnectContext)
  const open = useRapierPhysics()
  if (!connect || !open) throw new Error('<ConnectPhysics> must be inside a <Physics> that is inside an <EarlyWorld>.')
  useEffect(() => {
    connect({ open })
    return () => connect(null)
  }, [connect, open])
  return null
}
