import type { HtmlTagDescriptor, IndexHtmlTransformContext, ResolvedConfig, Rollup } from 'vite'

type BundleChunk = Rollup.OutputChunk
type Bundle = Rollup.OutputBundle

/** By id. */
export interface PreloadModules {
  /** The small script that calls `preloadWorld`. */
  script: string
  /** Those that open the world. */
  world: ReadonlySet<string>
}

const RAPIER = /[\\/](@dimforge[\\/]rapier3d-compat|@react-three[\\/]rapier)[\\/]/
const NODES = /[\\/]three\.(webgpu|nodes)\.js$/
const BACK_ENDS = {
  webgl: /render[\\/]webgl[\\/]webgl-backend\.js$/,
  webgpu: /render[\\/]webgpu[\\/]webgpu-backend\.js$/,
}

const holds = ({ moduleIds }: BundleChunk, module: RegExp): boolean => moduleIds.some((id) => module.test(id))

/** `chunks`, with all that they lead to. */
function reachableFrom(
  chunks: BundleChunk[],
  bundle: Bundle,
  importsOf: (chunk: BundleChunk) => string[],
): Set<BundleChunk> {
  const found = new Set(chunks)
  for (const chunk of found) {
    for (const imported of importsOf(chunk).map((name) => bundle[name])) {
      if (imported?.type === 'chunk') found.add(imported)
    }
  }
  return found
}

/**
 * The back end that a page will ask for: WebGPU's if its world comes with three's nodes, and WebGL's if the app has none.
 * Null if it chooses as it runs.
 */
function backEndOf(entry: BundleChunk, withWorld: ReadonlySet<BundleChunk>, bundle: Bundle): RegExp | null {
  if ([...withWorld].some((chunk) => holds(chunk, NODES))) return BACK_ENDS.webgpu
  const isBackEnd = (chunk: BundleChunk): boolean => holds(chunk, BACK_ENDS.webgpu)
  const ofApp = reachableFrom([entry], bundle, (chunk) =>
    isBackEnd(chunk) ? [] : [...chunk.imports, ...chunk.dynamicImports],
  )
  return [...ofApp].some((chunk) => !isBackEnd(chunk) && holds(chunk, NODES)) ? null : BACK_ENDS.webgl
}

/** A build that must make one script cannot have a second entry. */
export function allowsSeveralScripts({ build }: ResolvedConfig): boolean {
  // Vite 7 has only `rollupOptions`.
  const outputs = [(build.rolldownOptions ?? build.rollupOptions).output].flat()
  return !outputs.some((output) => output?.inlineDynamicImports || output?.codeSplitting === false)
}

/**
 * The tags that have a built page ask for all that the first step needs at once: the preload script, and the chunks of
 * the world, its back end and Rapier if the page would import those only later. None is inline, so a strict policy allows them.
 */
export function preloadTagsOf(
  html: string,
  { bundle = {}, chunk: entry }: IndexHtmlTransformContext,
  modules: PreloadModules,
): HtmlTagDescriptor[] {
  const script = Object.values(bundle).find(
    (each): each is BundleChunk => each.type === 'chunk' && each.facadeModuleId === modules.script,
  )
  if (!entry || !script) return []
  const withImports = (chunks: BundleChunk[]): Set<BundleChunk> =>
    reachableFrom(chunks, bundle, ({ imports }) => imports)
  const inPage = withImports([entry])
  const all = [...reachableFrom([entry], bundle, (chunk) => [...chunk.imports, ...chunk.dynamicImports])]
  const ofWorld = all.filter(({ moduleIds }) => moduleIds.some((id) => modules.world.has(id)))
  const withRapier = all.filter((chunk) => holds(chunk, RAPIER))
  // `<Physics>` imports Rapier once more, dynamically, which leads through a chunk that only exports it again.
  const reExporting = all.filter(
    ({ moduleIds, imports }) => moduleIds.length === 0 && withRapier.some(({ fileName }) => imports.includes(fileName)),
  )
  // Vite has worked out the way from this page to the scripts, whatever the base is.
  const prefix = [...html.matchAll(/ src="([^"]+)"/g)].flatMap(([, url]) =>
    [...inPage].flatMap(({ fileName }) => (url.endsWith(fileName) ? url.slice(0, -fileName.length) : [])),
  )[0]
  if (ofWorld.length === 0 || prefix === undefined) return []

  const backEnd = backEndOf(entry, withImports([entry, ...ofWorld]), bundle)
  const early = withImports([script, ...ofWorld, ...all.filter((chunk) => backEnd && holds(chunk, backEnd))])
  const links = [...withImports([...early, ...withRapier, ...reExporting])].filter(
    (chunk) => chunk !== script && !inPage.has(chunk),
  )
  return [
    {
      tag: 'script',
      attrs: { type: 'module', async: true, crossorigin: true, fetchpriority: 'high', src: prefix + script.fileName },
      injectTo: 'head',
    },
    ...links.map((chunk): HtmlTagDescriptor => {
      const fetchpriority = early.has(chunk) ? 'auto' : 'low'
      const attrs = { rel: 'modulepreload', crossorigin: true, fetchpriority, href: prefix + chunk.fileName }
      return { tag: 'link', attrs, injectTo: 'head' }
    }),
  ]
}
