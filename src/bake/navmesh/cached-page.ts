import type { BakedSector } from './bake-sector.ts'

/** What one bake tells the next about a page of the navmesh. Each `key` covers all that its result depends on. */
export interface CachedPage {
  /** By their places. One that has no ground is null. */
  sectors: Map<string, { key: string; baked: BakedSector | null }>
  written?: { key: string; file: string }
}

export const filesOfPage = ({ sectors, written }: CachedPage): string[] => [
  ...[...sectors.values()].flatMap(({ baked }) => (baked ? [baked.tiles, baked.record] : [])),
  ...(written ? [written.file] : []),
]
