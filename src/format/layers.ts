/** Something that may belong to a layer. With none, it is always there. */
export interface Layered {
  layer?: string
}

/** The layers of a world, each list sorted. */
export interface WorldLayers {
  known: readonly string[]
  /** Those that are on at the start. */
  start: readonly string[]
}

export const NO_LAYERS: WorldLayers = { known: [], start: [] }

/** Whether something is there while `layers` are on. */
export const isOn = ({ layer }: Layered, layers: readonly string[]): boolean =>
  layer === undefined || layers.includes(layer)

/** Ends the message about a layer that a world does not have. */
export const listOfLayers = (known: readonly string[]): string =>
  known.length > 0
    ? `The layers are ${known.map((name) => `"${name}"`).join(', ')}.`
    : 'The world has no layers. Give a file a "layer" in world.json.'
