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

/** A build that must make one script cannot have a second entry. */
export function allowsSeveralScripts({ build }: ResolvedConfig): boolean {
  // Vite 7 has only `rollupOptions`.
  const outputs = [(build.rolldownOptions ?? build.rollupOptions).output].flat()
  return !outputs.some((output) => output?.inlineDynamicImports || output?.codeSplitting === false)
}

/**
 * The tags that have a built page ask for all that the first step needs at once: the preload script, and the chunks of
 * the world and of Rapier if the page would import those only later. None is inline, so a strict policy allows them.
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
  const withRapier = all.filter(({ moduleIds }) => moduleIds.some((id) => RAPIER.test(id)))
  // `<Physics>` imports Rapier once more, dynamically, which leads through a chunk that only exports it again.
  const reExporting = all.filter(
    ({ moduleIds, imports }) => moduleIds.length === 0 && withRapier.some(({ fileName }) => imports.includes(fileName)),
  )
  // Vite has worked out the way from this page to the scripts, whatever the base is.
  const prefix = [...html.matchAll(/ src="([^"]+)"/g)].flatMap(([, url]) =>
    [...inPage].flatMap(({ fileName }) => (url.endsWith(fileName) ? url.slice(0, -fileName.length) : [])),
  )[0]
  if (ofWorld.length === 0 || prefix === undefined) return []

  const early = withImports([script, ...ofWorld])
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
