import type { ZoneState } from '../../world/api/index.ts'

/** `blockout` is a zone whose close-up is unloaded and which is drawn all the same. */
export const COLOURS: Record<ZoneState | 'blockout', string> = {
  attached: '#4cd08a',
  ready: '#4aa8f0',
  warming: '#f2a03c',
  loading: '#f2d84c',
  queued: '#b58cf0',
  failed: '#f25c54',
  blockout: '#8797a5',
  unloaded: '#3c4a57',
}
