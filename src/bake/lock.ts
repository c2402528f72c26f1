import { randomUUID } from 'node:crypto'
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BakeError } from './bake-error.ts'
import { digest } from './file-store.ts'

export interface LockOptions {
  /** Where the lock files lie. */
  folder: string
  /** What their names begin with. */
  name: string
  /** The folder that is being written, for messages. */
  guards: string
}

const MOST_WAIT_MS = 60_000
const MOST_PAUSE_MS = 100
const HOST = digest(hostname())

/** Whether a lock file's process has ended. That cannot be known of one on another machine. */
function isAbandoned(file: string): boolean {
  const [host, pid] = file.split('.').slice(-3)
  if (host !== HOST) return false
  try {
    process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}

/**
 * Waits until no other build holds the lock, takes it, and returns its release. Each build writes a file of its own
 * and then looks for others. With one shared file, two builds could both take over that of a killed third.
 */
export async function lock({ folder, name, guards }: LockOptions): Promise<() => void> {
  const own = `${name}.${HOST}.${process.pid}.${randomUUID()}`
  const remove = (file: string): void => rmSync(join(folder, file), { force: true })
  const deadline = performance.now() + MOST_WAIT_MS
  for (;;) {
    writeFileSync(join(folder, own), '')
    const others = readdirSync(folder).filter((file) => file.startsWith(`${name}.`) && file !== own)
    const holder = others.find((file) => !isAbandoned(file))
    if (!holder) {
      others.forEach(remove)
      return () => remove(own)
    }
    remove(own)
    if (performance.now() > deadline) {
      throw new BakeError(
        `Another build is writing to ${guards}. Run this again when it has ended. If there is none, delete ${join(folder, holder)}.`,
      )
    }
    // At random, so that two which saw each other do not meet again.
    await sleep(Math.random() * MOST_PAUSE_MS)
  }
}
