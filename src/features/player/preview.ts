import { type Camera, Vector3 } from 'three'
import { zonesUnderfoot } from '../../streaming/travel/ground-readiness.ts'
import type { FeatureContext } from '../../world/feature.ts'
import type { FollowCamera } from '../follow-camera/follow-camera.ts'

/** While physics is on its way, looks from where the player's eyes will be, and lifts the cover once that place is drawn. */
export function showPreview(
  { store, travel }: Pick<FeatureContext, 'store' | 'travel'>,
  camera: Camera,
  followCamera: FollowCamera,
  eyeHeight: number,
): void {
  const { streamer, shown } = travel.active
  if (!streamer?.destination) return
  const { destination, graph } = streamer
  const [x, y, z] = destination.position
  const { start } = graph.manifest
  if (start?.position === destination.position) followCamera.yaw = start.yaw
  followCamera.lookFrom(camera, new Vector3(x, y + eyeHeight, z))

  const underfoot = zonesUnderfoot(graph.zones, destination)
  const versions = shown()
  if (underfoot.length === 0 || !underfoot.every((id) => versions.get(id) === 'closeup')) return
  travel.screenFade.reveal()
  if (!store.getState().preview) store.setState({ preview: true })
}
