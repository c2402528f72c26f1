import { CELL_SUFFIX } from '../../format/names.ts'
import { BakeError, type FaultLog, suggestion } from '../bake-error.ts'
import type { BakedSource } from '../bake-files.ts'
import { LIMITS } from '../limits.ts'
import type { WorldSettings } from '../settings.ts'
import type { SourceFile } from '../sources.ts'
import type { LinkedZone } from './neighbours.ts'

interface FilesAndSettings {
  files: readonly SourceFile[]
  settings: WorldSettings
  settingsFile: SourceFile | null
}

function unknownId({ files, settingsFile }: FilesAndSettings, key: 'zones' | 'start', id: string): string {
  const ids = files.map((file) => file.id)
  const advice = suggestion(id, ids) || ' An id is the path of a file, without its extension.'
  return `${settingsFile?.label}: "${key}" names "${id}", and there is no such zone.${advice}`
}

/**
 * Before the bake: refuses the ids in world.json that match no file. Not even a dev server goes on, since the file that
 * was meant would be baked without its settings, and so in the wrong place.
 */
export function checkIdsInSettings(project: FilesAndSettings): void {
  const { zones, start } = project.settings
  const fileIds = new Set(project.files.map(({ id }) => id))
  const faults = [...zones.keys()].filter((id) => !fileIds.has(id)).map((id) => unknownId(project, 'zones', id))
  const isStartKnown = start === undefined || fileIds.has(start) || fileIds.has(start.replace(CELL_SUFFIX, ''))
  if (!isStartKnown) faults.push(unknownId(project, 'start', start))
  if (faults.length > 0) throw new BakeError(faults.join('\n'))
}

/**
 * After files are split: reports too many zones, a cell with the id of a file, or a start in a cell that is not there.
 */
export function checkZoneIds(
  project: FilesAndSettings,
  sources: readonly BakedSource[],
  zones: readonly LinkedZone[],
  faults: FaultLog,
): void {
  if (zones.length > LIMITS.zones) {
    faults.report([
      `The files split into ${zones.length} zones, and the limit is ${LIMITS.zones}. Set a larger "split".`,
    ])
    return
  }
  const labels = new Map(sources.map(({ source }) => [source.id, source.label]))
  const clashes = zones.filter(({ id, source }) => id !== source && labels.has(id))
  faults.report(
    clashes.map(
      ({ id, source }) =>
        `${labels.get(id)} and a cell of ${labels.get(source)} would both be zone "${id}". Rename the first.`,
    ),
  )

  const { start } = project.settings
  // After another fault, the cell may be missing only because its file did not bake.
  if (start === undefined || faults.messages.length > 0) return
  const exists = [...project.files, ...zones].some(({ id }) => id === start)
  if (!exists) throw new BakeError(unknownId(project, 'start', start))
}
