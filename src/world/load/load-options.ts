import type { Object3D } from 'three'
import type { LateBackend } from '../../render/late-backend.ts'
import type { GpuMemory } from '../../streaming/detail/gpu-memory.ts'
import type { Emitter } from '../../streaming/state/events.ts'
import type { WorldEvents, WorldStore } from '../../streaming/state/store.ts'
import type { StreamerOptions } from '../../streaming/zones/streamer.ts'
import type { Host } from '../api/hooks.ts'
import type { Physics } from '../physics/physics.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'

/** What all the baked worlds that one `World` opens have in common. */
export interface LoadOptions {
  host: Host
  /** In the scene. It stays the same from one baked world to the next. */
  root: Object3D
  backend: LateBackend
  physics: Physics | null
  plugins: PluginRunner
  stream: boolean
  memory: GpuMemory
  memoryMB: StreamerOptions['memoryMB']
  /** The app's own choice. */
  cacheMB?: number
  createWorker?: () => Worker
  store: WorldStore
  events: Pick<Emitter<WorldEvents>, 'emit'>
  /** Called once each manifest is in use. */
  onManifest(): void
}
