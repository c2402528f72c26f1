import type { Properties } from './payload.ts'

interface ArrayConvertible {
  toArray(): unknown[]
  fromArray(values: unknown[]): unknown
}

const isConvertible = (value: unknown): value is ArrayConvertible =>
  typeof (value as ArrayConvertible | null)?.toArray === 'function'

// JSON has no infinity, and a volume's attenuation distance may be one, but only ever as its default.
const plain = (value: unknown): unknown => (isConvertible(value) ? value.toArray() : value)

/** The named properties in which `object` differs from `blank`, a fresh one of its kind. */
export function packProperties(object: object, blank: object, names: Iterable<string>): Properties {
  const properties: Properties = {}
  for (const name of names) {
    const value = plain(Reflect.get(object, name))
    if (JSON.stringify(value) !== JSON.stringify(plain(Reflect.get(blank, name)))) properties[name] = value
  }
  return properties
}

export function applyProperties<Target extends object>(target: Target, properties: Properties): Target {
  for (const name in properties) {
    const current: unknown = Reflect.get(target, name)
    if (isConvertible(current)) current.fromArray(properties[name] as unknown[])
    else Reflect.set(target, name, properties[name])
  }
  return target
}
