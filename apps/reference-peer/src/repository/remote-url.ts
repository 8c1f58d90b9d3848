/**
 * Returns a remote's host and path, spelled the same for SSH and HTTPS, and without its user, password, port or query.
 * Gives `undefined` for a folder on this machine.
 */
export function normalizeRemoteUrl(url: string): string | undefined {
  const [, host, path] =
    /^(?!file:)(?:\w+::)?[a-z][\w+.-]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?([^?#]*)/i.exec(url) ??
    // The form of scp has no slash before its first colon. One letter there is a Windows drive.
    /^(?!file:)(?:[^/@]*@)?(\[[^\]]+\]|[^/\\:]{2,}):(.*)$/.exec(url) ??
    []
  if (host === undefined || path === undefined) return undefined

  // People add a suffix such as `-work` to a host in their SSH settings, to choose a key.
  const site = host.toLowerCase().replace(/^(?:www|ssh|altssh)\.|(?<=\.(?:com|org))[-_][\w-]+$/g, '')
  const segments = path.toLowerCase().split('/').filter(Boolean)
  // Azure DevOps and Bitbucket Data Center have these in only one of their two URLs.
  const named = segments.filter((part, index) => part !== '_git' && !(index === 0 && /^(v3|scm)$/.test(part)))
  return [site, ...named].join('/').replace(/\/?\.git$/, '')
}
