import { Mesh } from 'three'
import { costWith } from '../../format/detail.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { ZoneDetail } from '../../streaming/detail/detail-streamer.ts'
import type { AssetKind } from '../../streaming/zones/plan.ts'
import type { Diagnostics, MeshLevel, ZoneCost, ZoneLoad } from '../api/diagnostics.ts'
import type { LoadedWorld } from '../load/loaded-world.ts'
import type { WorldParts } from '../parts.ts'

const STAND_INS: Partial<Record<AssetKind, MeshLevel>> = { blockout: 'blockout', group: 'group', sky: 'skybox' }

function costOf(asset: AssetRef, detail: ZoneDetail | undefined): ZoneCost {
  const full = costWith(asset, detail?.finest ?? [])
  return { memory: costWith(asset, detail?.held ?? []).memory, fullMemory: full.memory, fullDownload: full.bytes }
}

function loadsOf({ streamer, detail }: LoadedWorld): ZoneLoad[] {
  const details = detail.byZone()
  return [...(streamer?.assets.values() ?? [])]
    .filter(({ request }) => ['closeup', 'visualOnly', 'modeScene'].includes(request.kind))
    .sort((a, b) => a.request.priority - b.request.priority)
    .map(({ request: { id, kind, reason, asset }, state, error }) => ({
      id,
      state,
      error,
      isVisualOnly: kind === 'visualOnly',
      reason: kind === 'modeScene' ? 'mode' : reason,
      cost: state === 'ready' || state === 'attached' ? costOf(asset, details.get(id)) : null,
      coarseness: details.get(id)?.coarseness ?? 1,
    }))
}

function meshLevelsOf({ shownModels, clusters }: LoadedWorld): Map<Mesh, MeshLevel> {
  const levels = new Map<Mesh, MeshLevel>()
  for (const [root, kind] of shownModels) {
    root.traverseVisible((object) => {
      if (object instanceof Mesh) levels.set(object, STAND_INS[kind] ?? clusters.levelsDownOf(object))
    })
  }
  return levels
}

export function createDiagnostics(parts: Pick<WorldParts, 'travel' | 'backend' | 'physics'>): Diagnostics {
  const { travel, backend, physics } = parts
  return {
    loads: () => loadsOf(travel.current),
    budgetMB: () => travel.current.streamer?.memoryMB ?? null,
    observers: () => travel.current.streamer?.observers.map(({ position }) => position) ?? [],
    blockouts: () => new Set([...travel.current.shown()].flatMap(([id, shown]) => (shown === 'blockout' ? id : []))),
    meshLevels: () => meshLevelsOf(travel.current),
    createColouredMaterial: (material, colour) => backend.deriveColoured(material, colour),
    colliderEdges: (part) => physics?.colliderEdges(part) ?? new Float32Array(),
    colliderVersion: () => physics?.colliderVersion() ?? 0,
  }
}
