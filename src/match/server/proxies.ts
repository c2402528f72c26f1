import type { IncomingMessage } from 'node:http'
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

/** Some proxies write `192.0.2.1:5000` or `[2001:db8::1]:5000`. */
const withoutPort = (hop: string): string => (isIP(hop) ? hop : hop.replace(/:\d+$/, '').replace(/^\[|\]$/g, ''))

/**
 * The address that a request has come from. Each proxy appends its own sender to `X-Forwarded-For`, so the header is read
 * from its end, and only for as long as a trusted proxy has written it.
 */
export function senderOf({ socket, headers }: IncomingMessage, proxies: BlockList): string {
  const hops = String(headers['x-forwarded-for'] ?? '').split(',')
  let sender = socket.remoteAddress ?? ''
  for (const hop of hops.toReversed()) {
    const ip = withoutPort(hop.trim())
    if (!isIP(ip) || !proxies.check(sender, familyOf(sender))) break
    sender = ip
  }
  return sender
}
