// biome-ignore lint/suspicious/noExplicitAny: it stands for the parameters of any method
type Method = (...args: any[]) => unknown

/** Has `wrapper` called in place of a method, and gives it the method first. Returns the undo. */
export function wrapMethod<Name extends string, Target extends Record<Name, Method>>(
  target: Target,
  name: Name,
  wrapper: ((earlier: Target[Name], ...args: Parameters<Target[Name]>) => ReturnType<Target[Name]>) | null,
): () => void {
  const earlier = target[name]
  const bound = earlier.bind(target) as Target[Name]
  const wrapped = (...args: Parameters<Target[Name]>): unknown => (wrapper ? wrapper(bound, ...args) : bound(...args))
  target[name] = wrapped as Target[Name]
  return () => {
    // A later wrapper may still call this one after the undo, so drop the reference, or it would keep a closed world alive.
    wrapper = null
    if (target[name] === wrapped) target[name] = earlier
  }
}
