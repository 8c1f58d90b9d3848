// How each real host is installed, pointed at the scripted model, and asked to run a command. The slowest come last, and start first.

// npm would fetch every build that OpenCode has for a platform, and Claude Code links its own in an install script.
const platform = `linux-${process.arch}`

const openCodeSettings = {
  // `opencode run` does not wait for its plugins to hear that the turn has ended.
  mayExitBeforeTurnEnd: true,
  // It can exit while it holds a lock here, for which its next start would wait a minute.
  lockFolder: '.local/state/opencode/locks',
  installAs: 'opencode',
  files: (url) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'scripted/scripted',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1` },
          models: { scripted: {} },
        },
      },
    }),
  }),
  env: () => ({
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    npm_config_offline: 'true',
  }),
}

export const hosts = {
  codex: {
    package: '@openai/codex@0.177.3',
    program: '@openai/codex/bin/codex.js',
    files: (url) => ({
      '.codex/config.toml': [
        'model = "scripted"',
        'model_provider = "scripted"',
        '[model_providers.scripted]',
        'name = "scripted"',
        `base_url = "${url}/v1"`,
      ].join('\n'),
    }),
    args: (prompt) => [
      'exec',
      '--skip-git-repo-check',
      // On a busy machine, Codex would otherwise go on without the server.
      '--config=mcp_servers.a2a.required=true',
      '--config=mcp_servers.a2a.startup_timeout_sec=120',
      '--dangerously-bypass-hook-trust',
      '--dangerously-bypass-approvals-and-sandbox',
      prompt,
    ],
    shell: (cmd) => [/^exec_command$/, { cmd }],
  },

  'claude-code': {
    package: `@anthropic-ai/claude-code-${platform}@2.1.358`,
    program: `@anthropic-ai/claude-code-${platform}/claude`,
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    args: (prompt) => ['-p', prompt, '--allowedTools', 'Bash', 'mcp__a2a'],
    shell: (command) => [/^Bash$/, { command }],
    findTool: (tool) => [/^ToolSearch$/, { query: `select:mcp__a2a__${tool}` }],
  },

  'opencode-1': {
    package: `opencode-${platform}@1.19.5`,
    program: `opencode-${platform}/bin/opencode`,
    ...openCodeSettings,
    args: (prompt) => ['run', prompt],
    shell: (command) => [/^bash$/, { command, description: 'Run it' }],
  },

  'opencode-2': {
    package: `@opencode/cli-${platform}@2.2.5`,
    program: `@opencode/cli-${platform}/bin/opencode`,
    ...openCodeSettings,
    args: (prompt) => ['run', '--standalone', prompt],
    shell: (command) => [/^shell$/, { command }],
    callTool: (tool, input) => [
      /^execute$/,
      { code: `return await tools.a2a.${tool}(${JSON.stringify(input)})` },
    ],
  },

  copilot: {
    package: '@github/copilot@1.0.102',
    program: '@github/copilot/npm-loader.js',
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    }),
    args: (prompt) => ['-p', prompt, '--allow-all-tools'],
    shell: (command) => [/^bash$/, { command, description: 'Run it' }],
  },

  gemini: {
    package: '@google/gemini-cli@0.72.0',
    program: '@google/gemini-cli/bundle/gemini.js',
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    args: (prompt) => ['-p', prompt, '--yolo', '--model', 'gemini-2.5-pro'],
    shell: (command) => [/^run_shell_command$/, { command }],
  },
}
