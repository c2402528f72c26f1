// A bundler drops unused classes, but keeps every method of the others. The worker only parses with three, so most
// methods in its copy are never called: those for ray casts, for instance, with the classes that they refer to.
import { type Plugin, parseAst } from 'vite'

interface SyntaxNode {
  type: string
  start: number
  end: number
  computed?: boolean
  kind?: string
  key?: { name?: string }
  name?: string
  value?: unknown
}

/** The language calls these without naming them. So it does `toJSON`, but the worker makes JSON only of plain data. */
const IMPLICIT = ['toString', 'valueOf', 'then', 'next', 'return', 'handleEvent']

const isNode = (value: unknown): value is SyntaxNode => typeof (value as SyntaxNode | null)?.type === 'string'

const childrenOf = (node: SyntaxNode): SyntaxNode[] => Object.values(node).flat().filter(isNode)

/** Accessors do not count, since a property may be copied under a computed name. */
const methodNameOf = ({ type, kind, computed, key }: SyntaxNode): string | undefined =>
  type === 'MethodDefinition' && kind === 'method' && !computed ? key?.name : undefined

/** Every name and string in `code`, leaving out those inside methods that nothing else names. */
export function namesInUse(code: string): Set<string> {
  const names = new Set<string>()
  const unnamedMethods = new Map<string, SyntaxNode[]>()

  function use(name: string): void {
    if (names.has(name)) return
    names.add(name)
    unnamedMethods.get(name)?.forEach(visit)
  }

  function visit(node: SyntaxNode): void {
    const method = methodNameOf(node)
    if (method && !names.has(method)) unnamedMethods.set(method, [...(unnamedMethods.get(method) ?? []), node])
    else if (node.name) use(node.name)
    else if (typeof node.value === 'string') use(node.value)
    else if (node.type === 'TemplateElement') use((node.value as { raw: string }).raw)
    else childrenOf(node).forEach(visit)
  }

  IMPLICIT.forEach(use)
  visit(parseAst(code))
  return names
}

/** `code` without the methods of classes whose names are not in `names`. */
export function keepMethods(code: string, names: ReadonlySet<string>): string {
  function unusedIn(node: SyntaxNode): SyntaxNode[] {
    const method = methodNameOf(node)
    return method && !names.has(method) ? [node] : childrenOf(node).flatMap(unusedIn)
  }
  const unused = unusedIn(parseAst(code)).sort((a, b) => a.start - b.start)
  const keptBefore = unused.map(({ start }, i) => code.slice(unused[i - 1]?.end ?? 0, start))
  return keptBefore.join('') + code.slice(unused.at(-1)?.end ?? 0)
}

/** Takes out of three the methods that `bundle`, a build of the same program with all of them, cannot call. */
export function withoutUnusedMethods(bundle: string): Plugin {
  const names = namesInUse(bundle)
  return {
    name: 'without-unused-methods',
    transform: (code, id) => (id.includes('/node_modules/three/') ? keepMethods(code, names) : undefined),
  }
}
