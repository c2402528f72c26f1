import type { AssetRef, Manifest, Region, RootGroup, Start, ZoneEntry } from './manifest.ts'

interface MaybeInLayer {
  layer?: string
}

/** Whether something is there while `layers` are on. With no layer, it always is. */
export const isOn = ({ layer }: MaybeInLayer, layers: readonly string[]): boolean =>
  layer === undefined || layers.includes(layer)

/** Ends the message about a layer that a world does not have. */
export const listOfLayers = (known: readonly string[]): string =>
  known.length > 0
    ? `The layers are ${known.map((name) => `"${name}"`).join(', ')}.`
    : 'The world has no layers. Give a file a "layer" in world.json.'

/** Where the world starts while `layers` are on. Null if it then has no zone. */
export const startOf = (manifest: Manifest, layers: readonly string[]): Start | null =>
  [manifest.start, ...(manifest.layers?.otherStarts ?? [])].find((start) => start && isOn(start, layers)) ?? null

/** The roots of all trees of groups. */
export const rootGroupsOf = ({ rootGroup, layers }: Manifest): RootGroup[] =>
  (layers?.rootGroups ?? []).concat(rootGroup ?? [])

/** The sheets of a region's skybox, each with the id of its asset. */
export function skiesOf(region: Region | null): { id: string; layer?: string; asset: AssetRef }[] {
  if (!region) return []
  const { id, sky, layerSkies = [] } = region
  return [...(sky ? [{ id, asset: sky }] : []), ...layerSkies.map((each) => ({ ...each, id: `${id} ${each.layer}` }))]
}

/** A zone without its links to the zones that are off. An exit leads to the first of its entrances that is on. */
export function withLinksOn<Zone extends Pick<ZoneEntry, 'neighbours' | 'neighbourLayers' | 'exits'>>(
  zone: Zone,
  layers: readonly string[],
): Zone {
  const { neighbours, neighbourLayers, exits } = zone
  if (!neighbourLayers && !exits?.some(({ to }) => to.layer)) return zone
  const open = exits?.filter(({ to }) => isOn(to, layers))
  const volumes = open?.map(({ path, volume }) => JSON.stringify([path, volume]))
  return {
    ...zone,
    neighbours: neighbours.filter((_, i) => isOn({ layer: neighbourLayers?.[i] ?? undefined }, layers)),
    neighbourLayers: undefined,
    exits: open?.filter((_, i) => volumes?.indexOf(volumes[i]) === i),
  }
}
