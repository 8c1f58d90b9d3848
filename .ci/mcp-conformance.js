// Runs every server scenario of the official MCP conformance runner against `a2a mcp --http`, and the tasks
// scenarios against a bridge whose peer has the jobs that they call.
// It fails on any failure or warning that is not listed below, and on a listed one that has gone.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

const runner = '@modelcontextprotocol/conformance@0.2.0-alpha.12'
const bin = fileURLToPath(new URL('../apps/reference-peer/bin/a2a.js', import.meta.url))
const tasksServer = fileURLToPath(new URL('../packages/mcp-bridge/test/tasks-server.js', import.meta.url))

/** For each revision, the scenarios that must be seen to run, so that a crash cannot pass for a success. */
const revisions = {
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'caching',
    'http-header-validation',
    'dns-rebinding-protection',
  ],
}

/** The other four need a task that asks for input or a tool that only runs as a task, or the runner skips them. */
const tasksScenarios = [
  'tasks-lifecycle',
  'tasks-capability-negotiation',
  'tasks-wire-fields',
  'tasks-request-state-removal',
  'tasks-request-headers',
  'tasks-dispatch-and-envelope',
]

/** The checks that cannot apply, under the reason. A `*` stands for any text. */
const notApplicable = {
  "they call tools that only the runner's own example server has": [
    'tools-call-*',
    'json-schema-2020-12-tool-found',
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
  'no tool asks the user for input': [
    'elicitation-sep*',
    'sep-2322-*',
    'tasks-result-type-complete-on-non-task-responses',
  ],
  'no tool takes an argument in a header': [
    'sep-2243-server-no-xmcp-tool',
    'sep-2243-server-decode-base64',
    'sep-2243-server-validate-param-match',
    'sep-2243-server-reject-invalid-param-chars',
    'sep-2243-server-reject-param-mismatch',
  ],
  'the server offers no prompts, resources, completion or logging': [
    'prompts-*',
    'resources-*',
    'completion-complete',
    'logging-set-level',
    'sep-2164-error-code',
    'sep-2164-data-uri',
    'sep-2549-prompts-list-caching-hints',
    'sep-2549-resources-*list-caching-hints',
  ],
  'the server keeps no sessions, so it has no stream to resume': [
    'server-sse-*-session',
    'server-sse-priming-event',
    'server-sse-retry-field',
  ],
}

function checksOf(url, revision, choice, folder) {
  const options = ['--url', url, ...choice, '--output-dir', folder]
  // Its exit status says nothing, since the checks that cannot apply fail.
  const { stderr, error } = spawnSync('npx', ['--yes', runner, 'server', ...options], {
    cwd: tmpdir(),
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: 300_000,
  })
  if (error || !existsSync(folder)) throw new Error(`the runner did not run: ${error?.message ?? stderr}`)
  return readdirSync(folder).flatMap((name) => {
    const scenario = name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '')
    const checks = JSON.parse(readFileSync(join(folder, name, 'checks.json'), 'utf8'))
    return checks.map((check) => ({ ...check, scenario, revision }))
  })
}

/** Starts a server that prints its URL, and ends it after `use`. */
async function withServer(args, use) {
  const server = spawn(process.execPath, args, { env: {}, stdio: ['ignore', 'pipe', 'ignore'] })
  const exited = once(server, 'exit')
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited])
    if (typeof line !== 'string') throw new Error(`${args[0]} did not start; is it built?`)
    return use(line.split(' ').at(-1))
  } finally {
    server.kill()
    await exited
  }
}

async function runAll(scratch) {
  const core = await withServer([bin, 'mcp', '--http', '0', '--home', join(scratch, 'home')], (url) =>
    Object.keys(revisions).flatMap((revision) =>
      checksOf(url, revision, ['--suite', 'all', '--spec-version', revision], join(scratch, revision)),
    ),
  )
  const tasks = await withServer([tasksServer], (url) =>
    tasksScenarios.flatMap((name) => checksOf(url, 'tasks', ['--scenario', name], join(scratch, name))),
  )
  return [...core, ...tasks]
}

const scratch = mkdtempSync(join(tmpdir(), 'a2a-mcp-conformance-'))
const checks = await runAll(scratch).finally(() => rmSync(scratch, { recursive: true, force: true }))
const passed = checks.filter(({ status }) => status === 'SUCCESS')
const missed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
const patterns = Object.values(notApplicable).flat()
const fits = (pattern, { id }) => new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(id)

const faults = [
  ...missed
    .filter((check) => !patterns.some((pattern) => fits(pattern, check)))
    .map(
      ({ revision, scenario, id, status, errorMessage }) =>
        `${status} ${revision} ${scenario} ${id}: ${errorMessage}`,
    ),
  ...patterns
    .filter((pattern) => !missed.some((check) => fits(pattern, check)))
    .map((pattern) => `${pattern} no longer fails: take it off the list`),
  ...Object.entries({ ...revisions, tasks: tasksScenarios }).flatMap(([revision, scenarios]) =>
    scenarios
      .filter((name) => !passed.some((check) => check.revision === revision && check.scenario === name))
      .map((name) => `${revision} ${name} did not run`),
  ),
]

console.log(`${passed.length} checks passed.`)
for (const [reason, listed] of Object.entries(notApplicable)) {
  const count = missed.filter((check) => listed.some((pattern) => fits(pattern, check))).length
  console.log(`${count} do not apply: ${reason}.`)
}
for (const fault of faults) console.error(fault)
process.exitCode = faults.length > 0 ? 1 : 0
