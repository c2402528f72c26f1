import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { BakeError } from './bake-error.ts'
import { digest } from './file-store.ts'
import { realPathOf } from './real-path.ts'

/** Frees the folders. Rejects if another build took one meanwhile, which it may if this process stalls for 10 s. */
export type Unlock = () => Promise<void>

/** A minute in all. */
const RETRIES = { retries: 600, factor: 1, minTimeout: 100 }

/**
 * The lock is not in the folder, because Vite empties that. Its name ignores letter case, since a folder that does not
 * exist yet has no spelling of its own.
 */
export const lockPathOf = (folder: string): string =>
  join(tmpdir(), `seamwalk-${digest(realPathOf(folder).normalize().toLowerCase())}.lock`)

async function lockFolder(folder: string, path: string): Promise<Unlock> {
  // Imported late, because it handles signals, after which Ctrl+C has to wait for a busy bake to yield.
  const { lock } = await import('proper-lockfile')
  let isLost = false
  const onCompromised = (): void => {
    isLost = true
  }
  const release = await lock(path, { lockfilePath: path, realpath: false, retries: RETRIES, onCompromised }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error
      throw new BakeError(`Another build is writing to ${folder}. Run this again when it has ended.`)
    },
  )
  return async () => {
    if (isLost) throw new BakeError(`Another build may have written to ${folder} at the same time. Run this again.`)
    await release()
  }
}

/**
 * Waits until no other build, of the command line or of Vite, writes to a site or to the folder of its baked world,
 * and locks both.
 */
export async function lockOutput(site: string, world: string): Promise<Unlock> {
  const [sitePath, worldPath] = [site, world].map(lockPathOf)
  const unlockSite = await lockFolder(site, sitePath)
  if (worldPath === sitePath) return unlockSite
  const unlockWorld = await lockFolder(world, worldPath).catch(async (error: unknown) => {
    await unlockSite()
    throw error
  })
  return () => unlockWorld().finally(unlockSite)
}
