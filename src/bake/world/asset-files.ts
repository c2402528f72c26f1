import type { AssetRef } from '../../format/manifest.ts'

export const filesOf = (asset: AssetRef | null): string[] => (asset ? [asset.file, ...Object.keys(asset.shared)] : [])
