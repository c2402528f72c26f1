import type { ReactNode } from 'react'
import type { ZoneId } from './api.ts'
import { useZone } from './hooks.ts'

export interface ZoneProps {
  id: ZoneId
  children?: ReactNode
}

/** Mounts its children while a zone is attached. */
export const Zone = ({ id, children }: ZoneProps): ReactNode => (useZone(id).state === 'attached' ? children : null)
