import { type Finding, notAfter, type Rule, tail } from './rule.ts'

/** Each format ends in an open run, so that no part of a longer token is left behind. */
const formats: [kind: string, source: string][] = [
  ['jwt', String.raw`eyJ[\w-]{8,}(?:\.{1,2}[\w-]+){0,4}`],
  ['aws_key_id', '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])'],
  ['aws_session_token', '(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz)[A-Za-z0-9+/=]{40,}'],
  ['github_token', String.raw`gh[pousr]_[A-Za-z0-9]{20}\w*|github_pat_\w{22,}`],
  [
    'gitlab_token',
    String.raw`(?:gl(?:pat|dt|rt|ptt|cbt|ft|oas|imt|agent|soat)-|GR1348941)[\w-]{20,}(?:\.\w+){0,2}`,
  ],
  ['slack_token', String.raw`(?:xoxe\.)?(?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{9,}`],
  ['anthropic_key', String.raw`sk-ant-[\w-]{20,}`],
  ['openai_key', String.raw`sk-[\w-]{20,}`],
  ['google_key', String.raw`AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.(?:c\.)?[\w-]{20,}|1//0[\w-]{40,}`],
  ['stripe_key', '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/=]{24,}'],
  ['npm_token', 'npm_[A-Za-z0-9]{36,}'],
  ['pypi_token', String.raw`pypi-Ag[\w-]{30,}`],
  ['huggingface_token', '(?:hf|api_org)_[A-Za-z0-9]{30,}'],
  ['azure_key', String.raw`[\w~.]{3}\dQ~[\w~.-]{31,}|[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,}`],
  ['sendgrid_key', String.raw`SG\.[\w-]{22}\.[\w-]{30,}`],
  ['docker_token', String.raw`dckr_[po]at_[\w-]{20,}`],
  ['vault_token', String.raw`hv[sbr]\.[\w-]{24,}`],
  ['telegram_token', String.raw`(?:bot)?\d{8,10}:AA[\w-]{32,}`],
  ['password_hash', String.raw`\$(?:2[abxy]\$\d\d|[156y]|apr1|argon2(?:id|i|d))\$[\w./=,+$-]{28,}`],
  ['terraform_token', String.raw`[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}`],
  ['private_key', 'AGE-SECRET-KEY-1[A-Z0-9]{50,}'],
  [
    'api_key',
    // These are the keys of DigitalOcean, Shopify, Groq, xAI, Replicate, Perplexity, Linear, Notion, Supabase,
    // RubyGems, Grafana, Databricks, Tailscale, Sentry and Atlassian.
    String.raw`(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|gsk_|xai-|r8_|pplx-|lin_api_|ntn_|sbp_|rubygems_|glsa_)[A-Za-z0-9]{32}\w*|dapi[a-f0-9]{32,}|(?:tskey-[a-z]{3,8}-|sntry[su]_|ATATT3)[\w+/=-]{24,}`,
  ],
  [
    'api_key',
    // These are the keys of Doppler, Pulumi, Postman, PlanetScale, Fly.io, Grafana Cloud, Square, New Relic, SonarQube,
    // Netlify, CircleCI, Buildkite, Figma, Supabase, NVIDIA, LangSmith, Pinecone, Tavily, Heroku and Artifactory.
    String.raw`(?:dp\.(?:pt|st|sa|ct)\.(?:\w{1,35}\.)?|pul-|PMAK-|pscale_(?:tkn|pw|oauth)_|fm[12][ar]?_|glc_|sq0(?:atp|csp)-|NRAK-|sq[apu]_|nfp_|CCIPAT_|bkua_|figd_|sb_secret_|nvapi-|lsv2_(?:pt|sk)_|pcsk_|tvly-|HRKU-|AKCp)[\w+/=-]{22,}`,
  ],
]

function judgeToken(match: RegExpExecArray): Finding | undefined {
  const [token] = match
  const kind = formats.find((_, index) => match[index + 1] !== undefined)?.[0] ?? 'token'
  if (kind === 'jwt' && !token.includes('.')) return undefined
  // `ghp_xxxx…`, `sk-your-key-goes-here` and names such as `sk-learn-pipeline-example` are no tokens.
  const parts = token.split(/[-_]/)
  const isWording = (part: string): boolean => /^(?:[a-z]{0,14}\d{0,2}|[A-Z]{1,10}|x+|X+)$/.test(part)
  return parts.every(isWording) || /^(?:AKIA|AIza(?:Sy)?)[xX]+$/.test(token) ? undefined : tail(match, kind)
}

/** An AWS secret has no prefix: it is 40 characters of base64 that do not read as words or a path. */
function judgeAwsSecret(match: RegExpExecArray): Finding | undefined {
  const count = (pattern: RegExp): number => match[0].match(pattern)?.join('').length ?? 0
  const isRandom = count(/[A-Z]/g) >= 8 && count(/[a-z]/g) >= 8 && count(/[a-z]{3,}/g) <= 18
  return isRandom && count(/\//g) <= 4 ? tail(match, 'aws_secret') : undefined
}

export function tokenRules(): Rule[] {
  const anyFormat = formats.map(([, source]) => `(${source})`).join('|')
  const awsSecret = String.raw`${notAfter(String.raw`\w+/\\$.%-`)}[A-Za-z0-9+/]{40}(?![\w+/=(-]|\.\w)`
  return [
    { pattern: new RegExp(`${notAfter('A-Za-z0-9')}(?:${anyFormat})`, 'g'), judge: judgeToken },
    { pattern: new RegExp(awsSecret, 'g'), judge: judgeAwsSecret },
  ]
}
