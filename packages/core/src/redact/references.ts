const location = new RegExp(
  `^(?:${[
    String.raw`https?://|[A-Za-z]:[\\/]|(?:~|\.{1,2}|\$\w+|\$\{\w+\}|%\w+%)[\\/]|/[a-z]{2,12}(?:/|$)|/Users/`,
    String.raw`@?[\w./-]+\.(?:pem|key|json|txt|ya?ml|p12|p8|pfx|ppk|jks|env|crt|gpg|asc|enc|conf|ini|toml|properties)$`,
    String.raw`(?:\.ssh/)?[a-z]+_(?:rsa|ed25519|ecdsa)$|/[a-z]/[a-z]{2,12}(?:/|$)|\.?secrets?/[a-z][\w./#-]*$|@[~.]{0,2}/[a-z.]`,
  ].join('|')})`,
)

const lookup = new RegExp(
  `^(?:${[
    // These are entries in secret managers.
    String.raw`projects/[^/]+/secrets/|[a-z][a-z\d_-]*:latest$|@Microsoft\.KeyVault\(`,
    String.raw`(?:ref\+\w+|fileb?|classpath|ssm|sm|secretref|keyvaultref|secretsmanager|keyring|vault):[\w/]`,
    // These are YAML tags and Terraform's references.
    `!(?:Ref|Sub|GetAtt|ImportValue|vault|secret|env|ENV)(?: |$)`,
    String.raw`(?:var|local|data|module|each|(?:random|aws|azurerm|google)_[a-z_]+)(?:\.[a-z_]\w*)+$`,
    // This is the name of a variable that holds the secret.
    '(?:[A-Z][A-Z0-9]{0,15}_){1,6}(?:PASSWORD|SECRET|TOKEN|KEY|PAT)$',
  ].join('|')})`,
)

/** Tells whether `value` tells where a secret is kept: a file, a variable, or an entry in a secret manager. */
export const isReference = (value: string): boolean => {
  const head = value.slice(0, 200)
  return location.test(head) || lookup.test(head)
}

/** BuildKit and Podman mount a secret by its id, source or variable, as in `--secret id=npmrc,src=.npmrc`. */
export const isSecretMount = (value: string): boolean =>
  /^(?:[a-z][\w.-]*,)?(?:id|src|source|type|target|env)=[\w$~./{"'<]/.test(value)

/** Tells whether `value` is spelled as resources are: lower-case words, with at most a small number among them. */
export const isResourceName = (value: string): boolean =>
  /^[a-z]{1,16}(?:[-_./](?:[a-z]{1,16}|k8s|s3|oauth2|v?\d{1,2})){0,8}$/.test(value)

/** Tells whether `value` names a stored secret by what it is for, as `my-tls-cert` and `registry-creds` do. */
export const describesSecret = (value: string): boolean =>
  isResourceName(value) &&
  /(?:^|[-_./])(?:tls|ssl|certs?|certificate|regcred|creds|credentials|registry|config|npmrc|secrets)(?![a-z])/.test(
    value,
  )
