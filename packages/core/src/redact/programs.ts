const value = String.raw`((?!-)\S+)`
const notPort = String.raw`(?![\d.]{1,15}:[\d$]|(?:27017|3306)\b)`
const options = String.raw`(?: -\S+){0,8}`
const hasDigit = String.raw`(?=\S{0,64}\d)`

/** Matches an option whose value is the next argument, or follows an equals sign. */
const spaced = (names: string): string => ` (?:${names})[ =]${notPort}${value}`

/** Matches a short option, whose value may also be attached to it. */
const short = (letters: string): string => ` -[${letters}][ =]?${notPort}${value}`

/** Matches the argument that comes `skipped` arguments after `lead`. */
const positional = (lead: string, skipped: number): string =>
  String.raw`${lead}${options}(?: [^\s-]\S*){${skipped}} ${value}`

/** Matches an option whose value is a user and a password. */
const userAndPassword = (names: string, separator = ':'): string =>
  String.raw` (?:${names})[ =]?["']?[^\s${separator}[]{0,128}${separator}(?!//)(\S+)`

/** Matches a mix of letters and digits that is no path, port, setting or name of a database. */
const likePassword = String.raw`${hasDigit}(?=\S{0,64}[A-Za-z])(?![^\sA-Z!@#%^*]{0,64}[_./:=,-][^\sA-Z!@#%^*]{0,64}(?!\S)|[~.$]{0,2}/)([^\s-]\S{7,})`

/**
 * These programs take a secret by an option or a position whose name does not say so. `secret` is matched against the
 * arguments after `program`, each with one space before it and `\0` for any space inside it. The group that matches is
 * the secret.
 */
export const programs: [program: string, secret: string, kind?: string][] = [
  ['curl', userAndPassword('-[a-zA-Z]{0,4}u|-U|--user|--proxy-user')],
  ['curl', String.raw` (?:-u|--user) ${hasDigit}([\w-]{16,}):(?!\S)`, 'token'],
  ['curl', String.raw` (?:-E|--cert) [^\s:]{2,256}(?<!pkcs11):(\S+)`],
  ['https?|xh', userAndPassword('-a|--auth')],
  ['ab', userAndPassword('-[AP]')],
  ['lftp', userAndPassword('-u', ',')],
  ['smbclient|smbcacls|rpcclient|net|samba-tool', userAndPassword('-U|--user', '%')],
  ['etcdctl', userAndPassword('--user')],
  ['skopeo|podman|buildah', userAndPassword('--(?:src-|dest-)?creds')],
  [
    String.raw`(?:mysql|mariadb)[\w.:-]{0,24}|mycli|7z[arz]?|(?:un)?rar`,
    String.raw` -h?p${notPort}(?!(?:ort|assword|rotocol|rint0?|erm|ath|rune)\b)${value}`,
  ],
  ['mysqladmin|mariadb-admin|nmcli', spaced('password')],
  ['(?:docker|podman|buildah|nerdctl|skopeo|oras|az|acr|oc|cf|registry|auth) login', short('p')],
  [
    'mongo(?:sh|dump|restore|export|import|stat|top)?|cqlsh|cypher-shell|beeline|rabbitmqadmin|twine',
    spaced('-p'),
  ],
  ['sshpass', `^(?: -v)?${short('p')}`],
  [
    '(?:redis|valkey|keydb)-(?:cli|benchmark)',
    `${spaced('-a|--pass')}| (?:AUTH|auth)(?: \\S+(?= \\S+$))? ${value}$`,
  ],
  ['sqlcmd|bcp|[io]sql|tsql|ipmitool|mosquitto_[ps]ub|zip|unzip', short('P')],
  ['ldap(?:search|add|modify|delete|whoami|passwd|compare|modrdn)', short('w')],
  ['ldappasswd|slappasswd', spaced('-[as]')],
  ['plink|pscp|psftp|putty', spaced('-pw')],
  ['(?:x|wl?)freerdp3?|signtool|cmdkey', String.raw` /p(?:ass)?[: ](\S+)`],
  ['snmp(?:bulk)?(?:walk|get|set)', spaced('-[cAX]')],
  ['useradd|usermod', spaced('-p')],
  ['ssh-keygen', spaced('-[NP]')],
  ['security (?:[a-z-]{1,24}-(?:keychain|password)|import)', spaced('-[pPw]')],
  [
    'openssl',
    String.raw` -pass(?:in|out|word)? pass:(\S+)| -[kK] ${value}|^ passwd(?: -salt \S+| -\S+){0,4} ${value}$`,
  ],
  [
    'htpasswd',
    String.raw` -[A-Za-z]{0,4}b[A-Za-z]{0,4}(?: -C \d+| -\S+){0,4}(?: [^\s>]+){1,2} (?!\d?>)${value}`,
  ],
  ['mosquitto_passwd', positional(' -b', 2)],
  ['rabbitmqctl', positional(' (?:add_user|change_password|authenticate_user)', 1)],
  ['wpa_passphrase', `${positional('^', 1)}$`],
  ['net use', String.raw`^(?: \S+)? \\{2,4}\S+(?: /\S+){0,4} ([^\s/]\S*)`],
  ['net user', String.raw`^ \S+ (?=\S+ /|\S{0,64}\d)([^\s/]\S*)`],
  ['mc (?:alias set|config host add)', positional('^', 3)],
  ['ConvertTo-SecureString', `^(?=.{0,512} -AsPlainText)${options} ${value}`],
  [
    'sqlplus|sqlldr|expdp|impdp|rman|dgmgrl',
    String.raw`(?:^${options}(?: target)? | userid=)[\w$#]{1,64}/(?!\S{1,128}\.sql\b)(?:(\S+)@|([^\s@\0]+))`,
  ],
  ['(?:vault|bao) login', String.raw`^${options} ${hasDigit}([\w.-]{8,})(?!\S)`, 'token'],
  ['cargo login|ngrok (?:config add-)?authtoken', String.raw`^ ${hasDigit}(\w{16,})(?!\S)`, 'token'],
  ['(?:composer|poetry) config', positional(String.raw`^${options} http-basic\.\S+`, 1)],
  [
    '(?:composer|poetry) config',
    positional(String.raw`^${options} (?:pypi-token|github-oauth|gitlab-token|bearer)\.\S+`, 0),
    'token',
  ],
  ['bundle config', String.raw`^(?: set)?${options} \S+ [\w.@-]{1,64}:(?!//)(\S+)`],
  ['nuget', spaced('-k|-ApiKey'), 'api_key'],
  ['gh secret set', spaced('-b|--body'), 'secret'],
  ['keyvault secret set', spaced('--value'), 'secret'],
  ['secretsmanager', String.raw` --secret-string[ =]((?![{-])\S+)`, 'secret'],
  ['put-parameter', `^(?=.{0,512} SecureString).{0,512}? --value[ =]${value}`, 'secret'],
  ['user-secrets set', positional('^', 1), 'secret'],
  ['pulumi config set', String.raw`^(?=.{0,512} --secret(?!\S))${positional('', 1)}`, 'secret'],
  [
    'create secret',
    String.raw` --from-literal[ =]["']?[\w.-]{1,64}(?<![uU]ser|USER|name|NAME|host|HOST|port|PORT|url|URL|type)=(\S+)`,
    'secret',
  ],
  // Whatever the program, a `-p` that follows a user is likely to be that user's password.
  ['-u|--user(?:name)?', String.raw`^ \S+ -[pP] ${likePassword}`],
]
