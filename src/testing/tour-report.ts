export interface TourOptions {
  /** Metres a second. Default 20. */
  speed?: number
  /** False walks on without letting each zone's neighbours load first, as a player does. Default true. */
  settle?: boolean
  /** Zones, or split files, to leave out. */
  skip?: string[]
}

export interface TourProblem {
  kind: 'fall' | 'hold' | 'failure' | 'leak'
  message: string
}

export interface TourReport {
  /** Every zone that the player was in. */
  visited: string[]
  /** `blocked` where there is no way on foot: the tour then travels on. That is no problem in itself. */
  links: { from: string; to: string; outcome: 'arrived' | 'blocked' }[]
  problems: TourProblem[]
}
