#!/usr/bin/env node
const args = process.argv.slice(2)
const isLookup = args[0] === 'search' || args[0] === 'hook'
const { main } = await (isLookup ? import('../dist/lookup.js') : import('../dist/main.js'))

await main(args)
