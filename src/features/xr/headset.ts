import type { PerspectiveCamera } from 'three'
import type { Plugin, PluginContext } from '../../world/api/index.ts'
import type { HeadsetOptions } from './options.ts'
import { sessionEventsOf } from './session-events.ts'

/** All that runs during a session. A page that never has one does not download it. */
export const downloadSession = (): Promise<typeof import('./session.ts')> => import('./session.ts')

/** three gives the camera an eye's field of view, and older versions leave it so. Returns what brings its own back. */
function saveLens(camera: PerspectiveCamera): () => void {
  const { fov, zoom } = camera
  return () => {
    if (camera.isPerspectiveCamera) Object.assign(camera, { fov, zoom }).updateProjectionMatrix()
  }
}

function followSessions(context: PluginContext, options: HeadsetOptions): Plugin {
  const { world, host, reportFailure } = context
  const { xr } = host.renderer
  let undos: (() => void)[] = []

  function start(): void {
    const own = [saveLens(host.camera() as PerspectiveCamera)]
    undos = own
    downloadSession()
      .then(({ HeadsetSession }) => {
        const session = xr.getSession()
        if (undos === own && session) own.push(world.addPlugin(new HeadsetSession(context, session, options)))
      })
      .catch(reportFailure)
  }

  function end(): void {
    for (const undo of undos) undo()
    undos = []
  }

  const events = sessionEventsOf(host.renderer)
  events.addEventListener('sessionstart', start)
  events.addEventListener('sessionend', end)
  if (xr.isPresenting) start()
  return {
    dispose() {
      events.removeEventListener('sessionstart', start)
      events.removeEventListener('sessionend', end)
      end()
    },
  }
}

/** Whenever the renderer has a WebXR session, puts the head above the player's feet, and adds walking, turning and teleporting. */
export function headset(options: HeadsetOptions = {}): Plugin {
  const { snapDegrees = 0 } = options
  if (!Number.isFinite(snapDegrees)) throw new Error(`snapDegrees is a finite number, and is ${snapDegrees}.`)
  return { setup: (context) => followSessions(context, options) }
}
