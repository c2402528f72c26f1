/** What someone near the player is saying. */
export interface Speech {
  speaker: string
  /** Empty once the player has walked away. */
  lines: string[]
}

declare global {
  /** Things in the world tell the page's interface through these, and neither knows the other. */
  interface SeamwalkChannels {
    speech: Speech
    notice: { text: string }
  }
}
