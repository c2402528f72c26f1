/** The steps of a bake that can take long, in their order. */
export type BakeStage = 'reading' | 'images' | 'baking' | 'groups' | 'skybox' | 'navmesh' | 'writing'

export type OnProgress = (stage: BakeStage, done: number, total: number) => void

/** Reports that a stage has begun, unless it has nothing to do. Returns what to call as its work gets done. */
export function beginStage(stage: BakeStage, total: number, onProgress?: OnProgress): (amount?: number) => void {
  let done = 0
  if (total > 0) onProgress?.(stage, 0, total)
  return (amount = 1) => {
    done += amount
    onProgress?.(stage, done, total)
  }
}
