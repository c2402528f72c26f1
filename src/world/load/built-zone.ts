import type { Model } from '../../render/model/model.ts'
import type { ModelObjects } from '../../render/objects/model-objects.ts'
import type { LoadedZone } from '../api/zones.ts'
import type { SolidZone } from '../physics/physics.ts'

/** A zone's close-up or its visual-only copy, with what physics and overrides need of it. */
export interface BuiltZone extends LoadedZone, SolidZone {
  readonly model: Model
  readonly objects: ModelObjects
}
