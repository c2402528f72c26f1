import { type ReactNode, Suspense } from 'react'
import type { ZoneId } from '../world/api/zones.ts'
import { useContentReady, useZone } from './hooks.ts'

export interface ZoneProps {
  id: ZoneId
  children?: ReactNode
}

function Pending(): null {
  useContentReady(false)
  return null
}

/** While its children are suspended, a transition waits, and the rest of the app goes on. */
export const Awaited = ({ children }: { children?: ReactNode }): ReactNode => (
  <Suspense fallback={<Pending />}>{children}</Suspense>
)

/** Mounts its children while a zone is attached. */
export const Zone = ({ id, children }: ZoneProps): ReactNode =>
  useZone(id).state === 'attached' ? <Awaited>{children}</Awaited> : null
