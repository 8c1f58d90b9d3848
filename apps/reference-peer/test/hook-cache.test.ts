import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cachePathOf } from '../bin/load-bundle.js'
import { cachedConfig, cachedRepositoryIds } from '../src/hook/cache.ts'
import { repositoryIds } from '../src/repository/identity.ts'
import { sandbox } from './harness.ts'

test("a repository's ids are given without Git until its remote changes", ({ onTestFinished }) => {
  const { folder, home, file } = sandbox()
  const git = (...args) => execFileSync('git', ['-C', folder, ...args], { stdio: 'pipe' })
  mkdirSync(home)
  git('init')
  git('remote', 'add', 'origin', 'https://example.com/shop.git')
  file('home/hook-cache.json', '[["torn')
  const before = cachedRepositoryIds(home, folder)
  expect(before).toEqual(repositoryIds(folder))

  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('PATH', home)
  expect(repositoryIds(folder)).not.toEqual(before)
  expect(cachedRepositoryIds(home, folder)).toEqual(before)
  vi.unstubAllEnvs()

  git('remote', 'set-url', 'origin', 'https://example.com/blog.git')
  expect(cachedRepositoryIds(home, folder)).toEqual(repositoryIds(folder))
  expect(repositoryIds(folder)).not.toEqual(before)
})

test('a config reads the same once it has passed, and is checked again when it changes', async () => {
  const { home, file } = sandbox()
  mkdirSync(home)
  file('home/config.json', '{"databaseUrlFile": "url.txt", "episodes": {"asksPerDay": 2.0}}')
  const config = { databaseUrlFile: join(home, 'url.txt'), episodes: { asksPerDay: 2 } }
  expect([await cachedConfig(home), await cachedConfig(home)]).toEqual([config, config])

  file('home/config.json', { port: 'high' })
  for (const _ of [1, 2]) await expect(cachedConfig(home)).rejects.toMatchObject({ code: 'invalid_config' })
})

test('V8 takes the code cache that the build wrote', ({ skip }) => {
  skip(!existsSync(cachePathOf('hook')), 'another Node made the build')
  const check = `const { cachePathOf, compileBundle } = require('./load-bundle.js')
    compileBundle('hook-store', fs.readFileSync(cachePathOf('hook-store'))).cachedDataRejected`
  const cwd = new URL('../bin', import.meta.url)
  expect(execFileSync(process.execPath, ['-p', check], { cwd, env: {}, encoding: 'utf8' })).toBe('false\n')
})
