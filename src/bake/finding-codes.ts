/** What `seamwalk check` can find. world.json may name any of these under `ignore`. */
export const FINDING_CODES = [
  'unreachable-zone',
  'late-arrival',
  'over-budget',
  'broken-path',
  'bad-spawn',
  'outside-trigger',
  'no-way-on-foot',
  'seam-gap',
  'seam-step',
  'see-through',
  'reduced-detail',
  'large-texture',
  'many-lights',
  'many-draws',
  'near-tag',
  'wrong-scale',
  'left-out-extension',
  'unused-setting',
] as const

export type FindingCode = (typeof FINDING_CODES)[number]
