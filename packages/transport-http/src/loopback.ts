import { BlockList, isIP } from 'node:net'

/** Tells whether only this machine can reach `host`. It looks up no names, so `localhost` is the only one that counts. */
export function isLoopbackHost(host: string): boolean {
  const address = withoutBrackets(host)
  const family = isIP(address)
  if (family === 0) return host.toLowerCase() === 'localhost'
  if (family === 4) return address.startsWith('127.')
  const loopback = new BlockList()
  loopback.addSubnet('127.0.0.0', 8)
  loopback.addAddress('::1', 'ipv6')
  return loopback.check(address, 'ipv6')
}

/** URLs put an IPv6 address in brackets, and sockets do not. */
export function withoutBrackets(host: string): string {
  return host.startsWith('[') && host.endsWith(']') ? host.slice(1, -1) : host
}
