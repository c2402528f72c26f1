/** By material: the height in metres under which a plant is stiff, and how far it leans for each metre above that. */
export const PLANTS = new Map<string, [stiff: number, lean: number]>([
  ['Leaves', [2, 0.035]],
  ['Foliage', [0, 0.16]],
])
