// Material extensions that glTF-Transform lacks. Each is one factor and one texture.
import {
  Document,
  Extension,
  ExtensionProperty,
  type GLTF,
  type IProperty,
  type Material,
  PropertyType,
  type ReaderContext,
  type Texture,
  TextureChannel,
  TextureInfo,
  type WriterContext,
} from '@gltf-transform/core'
import { LIGHTMAP_EXTENSION } from '../../format/extras.ts'

export interface MaterialMap {
  factor: number
  texture: Texture | null
  info: TextureInfo
}

export interface MaterialMapKind {
  extension: typeof Extension & (new (document: Document) => Extension)
  get(material: Material | null): MaterialMap | null
  set(material: Material, factor: number, texture: Texture | null): MaterialMap
}

interface Definition {
  name: string
  factorKey: string
  defaultFactor: number
  /** The key of its texture info. */
  slot: string
  /** Set where the extension's object is itself the texture info. It gives the default UV set. */
  flatTexCoord?: number
  isColor?: boolean
}

type ExtensionJson = Record<string, unknown>

const { R, G, B } = TextureChannel

function defineKind({ name, factorKey, defaultFactor, slot, flatTexCoord, isColor }: Definition): MaterialMapKind {
  const infoSlot = `${slot}Info`

  class Property extends ExtensionProperty {
    declare extensionName: string
    declare propertyType: string
    declare parentTypes: string[]

    protected init(): void {
      this.extensionName = name
      this.propertyType = name
      this.parentTypes = [PropertyType.MATERIAL]
    }

    protected override getDefaults(): IProperty {
      const own = { factor: defaultFactor, [slot]: null, [infoSlot]: new TextureInfo(this.graph, infoSlot) }
      return Object.assign(super.getDefaults() as IProperty, own)
    }

    getMap(): MaterialMap {
      const [texture, info] = [this.getRef(slot as never), this.getRef(infoSlot as never)]
      return { factor: this.get('factor' as never), texture, info } as unknown as MaterialMap
    }

    setMap(factor: number, texture: Texture | null): this {
      this.set('factor' as never, factor as never)
      return this.setRef(slot as never, texture as never, { channels: isColor ? R | G | B : R, isColor })
    }
  }

  class MapExtension extends Extension {
    static override readonly EXTENSION_NAME = name
    override readonly extensionName = name

    // Before meshes, as glTF-Transform's own do, so that texture transforms are read and written afterwards.
    override readonly prereadTypes = [PropertyType.MESH]
    override readonly prewriteTypes = [PropertyType.MESH]

    override preread(context: ReaderContext): this {
      const { materials = [], textures = [] } = context.jsonDoc.json
      for (const [index, material] of materials.entries()) {
        const json = material.extensions?.[name] as ExtensionJson | undefined
        if (!json) continue
        const given = flatTexCoord === undefined ? json[slot] : { texCoord: flatTexCoord, ...json }
        const infoJson = given as GLTF.ITextureInfo | undefined
        const texture = (infoJson && context.textures[textures[infoJson.index]?.source ?? -1]) ?? null
        const { info } = set(context.materials[index], Number(json[factorKey] ?? defaultFactor), texture)
        if (texture && infoJson) context.setTextureInfo(info, infoJson)
      }
      return this
    }

    override prewrite(context: WriterContext): this {
      for (const [material, index] of context.materialIndexMap) {
        const map = get(material)
        if (!map) continue
        const infoJson = map.texture ? context.createTextureInfoDef(map.texture, map.info) : undefined
        // The very object, to which a texture transform is added later. A set of 0 is not this extension's default.
        const json =
          flatTexCoord === undefined
            ? { [slot]: infoJson }
            : Object.assign(infoJson ?? {}, { texCoord: map.info.getTexCoord() })
        const materialJson = (context.jsonDoc.json.materials ?? [])[index]
        materialJson.extensions = {
          ...materialJson.extensions,
          [name]: Object.assign(json, { [factorKey]: map.factor }),
        }
      }
      return this
    }

    read(): this {
      return this
    }

    write(): this {
      return this
    }
  }

  function get(material: Material | null): MaterialMap | null {
    return material?.getExtension<Property>(name)?.getMap() ?? null
  }

  function set(material: Material, factor: number, texture: Texture | null): MaterialMap {
    const graph = material.getGraph()
    Document.fromGraph(graph)?.createExtension(MapExtension)
    const property = new Property(graph).setMap(factor, texture)
    material.setExtension(name, property)
    return property.getMap()
  }

  return { extension: MapExtension, get, set }
}

/** On an unlit material, a texel of 1 at a factor of 1 leaves the colour as it is. On a lit one, the factor is irradiance. */
export const LIGHTMAP: MaterialMapKind = defineKind({
  name: LIGHTMAP_EXTENSION,
  factorKey: 'intensity',
  defaultFactor: 1,
  slot: 'lightmapTexture',
  flatTexCoord: 1,
  isColor: true,
})

export const MATERIAL_MAPS: readonly MaterialMapKind[] = [
  LIGHTMAP,
  defineKind({ name: 'EXT_materials_bump', factorKey: 'bumpFactor', defaultFactor: 1, slot: 'bumpTexture' }),
  defineKind({
    name: 'KHR_materials_diffuse_roughness',
    factorKey: 'diffuseRoughnessFactor',
    defaultFactor: 0,
    slot: 'diffuseRoughnessTexture',
  }),
]
