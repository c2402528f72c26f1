import { useMemo, useSyncExternalStore } from 'react'
import type { WorldApi } from 'seamwalk/react'
import { type Progress, progressOf } from './progress.ts'

export function useProgress({ state }: WorldApi): Progress {
  const entries = useSyncExternalStore(state.subscribe, state.entries)
  return useMemo(() => progressOf(entries), [entries])
}
