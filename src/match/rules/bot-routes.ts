import type { Vec3 } from '../../format/space.ts'
import type { FindBotRoute } from './bot-walker.ts'

/** A bot stops beside a table rather than find no way onto it, and takes no path, since it cannot travel. */
const OPTIONS = { nearest: true, paths: false }

interface RouteFinder {
  findRoute(from: Vec3, to: Vec3, options: typeof OPTIONS): Promise<Vec3[] | null>
}

/** Finds bots' routes with a navigation that is opened when it is needed. Only the first failure is reported. */
export function botRoutesOf(open: () => Promise<RouteFinder>, onError: (error: Error) => void): FindBotRoute {
  let hasFailed = false
  return async (from, to) => {
    try {
      return await (await open()).findRoute(from, to, OPTIONS)
    } catch (cause) {
      if (!hasFailed) onError(new Error('Bots go straight for now, since the navmesh could not be used.', { cause }))
      hasFailed = true
      throw cause
    }
  }
}
