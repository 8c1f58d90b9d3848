#!/usr/bin/env node
// This folder is CommonJS, because starting Node's loader of ES modules would take longer than most runs of the hook.
const { loadBundle } = require('./load-bundle.js')

const args = process.argv.slice(2)
const [command, host = '-', option, home] = args
const isAsInstalled =
  !host.startsWith('-') && (args.length === 2 || (args.length === 4 && option === '--home'))

if (command === 'hook' && isAsInstalled) loadBundle('hook').runHook(host, { home })
else if (command === 'hook' || command === 'search') loadBundle('lookup').main(args)
else import('../dist/main.js').then(({ main }) => main(args))
