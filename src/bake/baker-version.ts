import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { digest } from './file-store.ts'

const sourceFiles = ['.', '../format', '../navigation'].flatMap((relative) => {
  const folder = fileURLToPath(new URL(relative, import.meta.url))
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  const code = names.filter((name) => /(?<!\.d|\.test)\.[jt]s$/.test(name))
  return code.sort().map((name) => join(folder, name))
})

/** Changes with the code of the bake, and that which it shares with the page, so that no release reads another's cache. */
export const BAKER_VERSION: string = digest(Buffer.concat(sourceFiles.map((file) => readFileSync(file))))
