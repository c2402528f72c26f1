export interface HeadsetOptions {
  /** False leaves the sticks and selecting to the app. */
  controls?: boolean
  /** False leaves out teleporting, and so frees the triggers. */
  teleport?: boolean
  /** The angle of a snap turn. Default 30. */
  snapDegrees?: number
}
