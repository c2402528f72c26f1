// Finds the name that an author typed, in what editors and exporters have made of it.

/** Autodesk's tools write a character that they do not allow, such as a hyphen, as `FBXASC045`. */
const FBX_ESCAPE = /FBXASC(\d{3})/g

/** Blender's FBX exporter names an object in an instanced collection `instancer|object|Dupli|number`. */
const FBX_INSTANCE = /^(.*)\|([^|]*)\|Dupli\|[\d.]*$/s
/** It adds the file's name to that of a linked object. */
const FBX_LIBRARY = /_L_.*\.blend(\.\d+)?$/is

/** The marks of a copy: `.001` in Blender, `.1` in Cinema 4D, `#1` in SketchUp, and ` (1)` and `(Clone)` in Unity. */
const COPY_MARK = /(?:[.#]\d+| ?\((?:\d+|Clone)\))$/

/** Godot, 3ds Max, Maya and three give a copy a bare number. Ordinary names end so too, so it counts only after a tag. */
const NUMBERS_AFTER_TAGS = [
  /(?<=[-_$](?:nocol|colonly|convcol|convcolonly|noimp)|_collider|-(?:trigger|spawn|keep))[_ ]?\d+$/i,
  // `Row2-Col3` and `Block-BL2` are ordinary names, so these tags need a number such as 001.
  /(?<=-(?:col|cl|bl|exit|entrance|prefab|cutscene)|^spawn)_?0\d\d$/i,
  /(?<=_lod\d+)_\d+$/i,
]

function withoutCopyMarks(name: string): string {
  let stem = name
  while (COPY_MARK.test(stem)) stem = stem.replace(COPY_MARK, '')
  return NUMBERS_AFTER_TAGS.reduce((rest, number) => rest.replace(number, ''), stem)
}

/** `stem` is the name as it was typed, with its tags. `copy` is equal for the objects that were copied together. */
export function splitExportedName(exported: string): { stem: string; copy: string } {
  const unescaped = exported.replace(FBX_ESCAPE, (_, code) => String.fromCharCode(Number(code)))
  const [, instancer, object = unescaped] = FBX_INSTANCE.exec(unescaped) ?? []
  const name = object.replace(FBX_LIBRARY, '')
  const stem = withoutCopyMarks(name)
  const mark = name.slice(stem.length)
  return { stem, copy: instancer === undefined ? mark : `${mark}|${instancer}` }
}
