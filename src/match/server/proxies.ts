import type { IncomingHttpHeaders } from 'node:http'
import { BlockList, isIP } from 'node:net'
import { StartError } from './start-error.ts'

const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 6 ? 'ipv6' : 'ipv4')

/** Reads addresses and subnets, such as `10.0.0.5` and `10.0.0.0/8`. It throws on anything else. */
export function readProxies(entries: readonly string[]): BlockList {
  const proxies = new BlockList()
  for (const entry of entries) {
    const [, ip = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry.trim()) ?? []
    const bits = familyOf(ip) === 'ipv6' ? 128 : 32
    const length = Number(prefix ?? bits)
    if (!isIP(ip) || length > bits)
      throw new StartError(`--trust-proxy takes IP addresses or subnets, such as 10.0.0.0/8, and not "${entry}".`)
    proxies.addSubnet(ip, length, familyOf(ip))
  }
  return proxies
}

/** Whether a proxy on this machine may have made the connection. */
export const isLoopback = (ip: string): boolean => /^(::1$|(::ffff:)?127\.)/.test(ip)

export const isListed = (ip: string, proxies: BlockList): boolean => proxies.check(ip, familyOf(ip))

/** The headers in which proxies name their clients. Each is a list, to which a proxy appends its own client. */
const FORWARDING_HEADERS = ['x-forwarded-for', 'x-real-ip', 'forwarded']

/** Reads `192.0.2.1`, `192.0.2.1:5000`, `[2001:db8::1]:5000`, and any of them in `proto=https;for="…"`. */
function addressIn(entry: string): string {
  const hop = (/(?:^|;)\s*for="?([^";]*)/i.exec(entry)?.[1] ?? entry).trim()
  return isIP(hop) ? hop : hop.replace(/:\d+$/, '').replace(/^\[|\]$/g, '')
}

/** Reads a header from its end, and stops at the first address that is no listed proxy: a client wrote the rest. */
function clientIn(header: string, proxies: BlockList): string | null {
  let client: string | null = null
  for (const ip of header.split(',').map(addressIn).toReversed()) {
    if (!isIP(ip)) break
    client = ip
    if (!isListed(ip, proxies)) break
  }
  return client
}

/**
 * The clients that a request's headers name, each as `header address`. A proxy writes some of these headers and passes on
 * the others as they came, so it cannot be known which of the results is true.
 */
export function forwardedClientsOf(headers: IncomingHttpHeaders, proxies: BlockList): string[] {
  const named = FORWARDING_HEADERS.flatMap((header) => {
    const ip = clientIn(String(headers[header] ?? ''), proxies)
    return ip ? { header, ip } : []
  })
  // Behind two proxies, one header may name the outer proxy and another the player.
  const unlisted = named.filter(({ ip }) => !isListed(ip, proxies))
  return (unlisted.length > 0 ? unlisted : named).map(({ header, ip }) => `${header} ${ip}`)
}
