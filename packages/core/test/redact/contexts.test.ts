import { hash } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import type { JsonValue } from '../../src/json/value.ts'
import { redactForSharing, redactSecrets } from '../../src/redact/redact.ts'

// Secrets are put together at run time, so that scanners find none in this file.
const generated = ['Kq7', 'vTz', '2mWx'].join('')
const passwords = [generated, 'marzipan', 'n0t#s4fe!']

const lines = (text: string): string[] =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('﹩', '$'))

const withoutKinds = (value: JsonValue): string => JSON.stringify(value).replace(/\[redacted:\w+\]/g, '§')

/** Puts `secret` at each `§`, and expects exactly those places to be replaced, once and for all. */
function expectRemoved(template: JsonValue, secret: string): void {
  const filled: JsonValue = JSON.parse(
    JSON.stringify(template).split('§').join(JSON.stringify(secret).slice(1, -1)),
  )
  const { value } = redactSecrets(filled)
  expect(withoutKinds(value)).toBe(JSON.stringify(template))
  expect(redactSecrets(value)).toEqual({ value, removed: [] })
}

test.each(
  lines(String.raw`
  {"name":"DB_PASSWORD","value":"§"}
  {"value":"§","name":"DB_PASSWORD"}
  [{"name":"MODE","value":"fast"},{"value":"§","name":"DB_PASSWORD"},{"value":"eu1","name":"ZONE"}]
  {\"Name\":\"/shop/db/password\",\"Type\":\"SecureString\",\"Value\":\"§\"}
  {'key': 'Smtp:Pwd', 'slotSetting': False, 'value': '§'}
  env:⏎- name: DB_PASSWORD⏎  value: "§"⏎- name: ZONE⏎  value: eu1
  env:⏎- value: §⏎  name: DB_PW⏎- value: eu1⏎  name: ZONE
  <add key="MailPassword" value="§" /><add key="Zone" value="eu1" />
  <add value="§" key="MailPassword"/>
  <setting name="DbPassword" serializeAs="String">⏎  <value>§</value>
  <property><name>fs.password</name>⏎<value>§</value></property>
  <entry key="db.password">§</entry>
  ParameterKey=DbPassword,ParameterValue=§ ParameterKey=Zone,ParameterValue=eu1
  set {⏎  name  = "auth.password"⏎  value = "§"⏎}
  "adminPassword": { "value": "§" }
  variable "db_password" {⏎  default = "§"⏎}
  aws ssm put-parameter --name /shop/db --value § --type SecureString
  DB_PW=§
  REGISTRY_PSW=§ make push
  dbPw: "§"
  db_pass=§
  wifi.psk=§
  Passwort: §
  Server=db;Password=§;Encrypt=true
  os.getenv("DB_PASSWORD", "§")
  process.env.DB_PASSWORD || '§'
  DB_PASSWORD=﹩X ﹩{DB_PASSWORD:-§}
  Command '['mysql','-uroot','-p§']' returned non-zero exit status 1.
  {"cmd": ["/usr/bin/mysqldump", "-u", "root", "-p§", "shop"]}
  {\"cmd\": [\"redis-cli\", \"-a\", \"§\", \"ping\"]}
  [⏎  'docker',⏎  'login',⏎  '-p',⏎  '§'⏎]
  spawn('curl', ['-u', 'bob:§', url])
  path: 'mysql',⏎  spawnargs: [ '-uroot', '-p§' ]
  exec [mysql, -uroot, -p§] failed
  running "sshpass" "-p" "§" "ssh" "-p" "22"
  command:⏎  - mysqladmin⏎  - ping⏎  - -p§⏎image: x
  args:⏎  - --password⏎  - §⏎  - --verbose
  ['deploy',⏎ '--password',⏎ '§']
  docker exec mysql sh -c "mysql -uroot -p§ shop" && echo "done"
  "C:\Program Files\MySQL\mysql.exe" -uroot -p§
  curl -d '{⏎"a": 1}' -u bob:'§' https://x
  requests.get(url, auth=('bob','§'))
  HTTPBasicAuth(user, "§")
  new NetworkCredential("bob", "§");
  DriverManager.getConnection(url, "bob", "§")
  sqlplus u/§@db
  sqlldr control=a.ctl userid=hr/§
  ORACLE_DSN=hr/§@orcl
  bash -c 'mysql -p'"'"'§'"'"' shop'
  curl -d 'it'\''s' -u bob:§
  ['mysql', '-u', get("user"), '-p§']
  cat <<EOF | docker login --password-stdin⏎§⏎EOF
  poetry config http-basic.shop bob §
  net use Z: \\nas\x /user:bob §
  cache:6379> AUTH §
  expect "Password:"⏎send "§\r"
  sqlplus -s "sys/§@//db:1521/XE as sysdba" @setup/all.sql
  sqlplus scott/§ @a.sql
  expdp hr/"§"@db dumpfile=a/b.dmp
  SQL> connect hr/§@db
  dsn = "hr/§@db:1521/XE"
  jdbc:oracle:thin:u/§@db:1521:XE
  CREATE USER hr IDENTIFIED BY §;
  ALTER USER a IDENTIFIED WITH caching_sha2_password BY '§';
  create role a with password '§';
  echo § | docker login --password-stdin
  echo -n "§" | helm registry login r.example -u bob --password-stdin
  printf '%s\n' '§' \⏎  | sudo -S apt update
  echo §|gh auth login --with-token
  docker login -u bob --password-stdin <<< "§"
  podman login --password-stdin r.example <<EOF⏎§⏎EOF
  echo 'bob:§' | sudo chpasswd
  echo -n bob:§ | base64
  db.example:5432:shop:bob:§
  echo "*:*:*:bob:§" > ~/.pgpass
  cat .pgpass⏎db:7000:shop:bob:§⏎done
  machine r.example login bob password §
  ldapsearch -x -D cn=admin -w § -b dc=x
  smbclient //nas/x -U 'bob%§'
  htpasswd -Bbn bob § > auth
  htpasswd -bc .htpasswd bob §
  rabbitmqctl add_user bob §
  unzip -P § a.zip
  keytool -importkeystore -srcstorepass § -v
  security unlock-keychain -p § ci.keychain
  ConvertTo-SecureString "§" -AsPlainText -Force
  kubectl create secret generic s --from-literal=user=bob --from-literal=stripe=§
  gh secret set DEPLOY --body "§"
  pulumi config set --secret db §
  git config --global sendemail.smtpPass §
  data:⏎  stripe: §⏎  username: Ym9i⏎kind: Secret
  kind: Secret⏎stringData:⏎  stripe: "§"⏎---⏎kind: ConfigMap⏎data:⏎  zone: eu1
  {"data":{"stripe":"§"},"kind":"Secret"}
`),
)('%j loses any password', (template) => {
  for (const password of passwords) expectRemoved(template, password)
})

test.each(
  lines(`
  some-tool -u bob -p § sync
  PASSWORD_ADMIN=§
  pw=§
  + echo §⏎+ docker login --password-stdin
  + docker login --password-stdin⏎+ echo §
  echo § > .vault_pass
  bob:§@proxy.example:3128
  db:7000:shop:bob:§
  auth: ['bob', '§']
  [('user', 'bob'), ('password', '§')]
  | password | § |
  mysql -p§⏎ERROR 1049: Unknown database '§'
`),
)('%j loses a password that looks like one', (template) => expectRemoved(template, generated))

test.each([
  "['mysql', '-p§']",
  'Server=db;Password=§;Encrypt=true',
  "echo '§' | sudo -S id",
  'sqlplus u/"§"@db',
])('%j loses every word of a password', (template) => expectRemoved(template, 'blue horse 7'))

test.each<[JsonValue]>([
  [
    {
      environment: [
        { Name: 'DB_PASSWORD', Value: '§' },
        { Name: 'ZONE', Value: 'eu1' },
      ],
    },
  ],
  [{ ParameterValue: '§', ParameterKey: 'DbPassword' }],
  [{ name: 'Database', key: 'Db:Pw', value: '§' }],
  [['mysql', '-uroot', '-p§']],
  [{ test: ['CMD', 'redis-cli', '-p', 6379, '-a', '§', 'ping'] }],
  [{ command: 'sqlplus', args: ['-s', 'u/§@db'] }],
  [{ command: ['curl'], args: ['-u', 'bob:§'] }],
  [{ auth: ['bob', '§'] }],
  [{ kind: 'Secret', stringData: { username: 'bob', stripe: '§' } }],
  [{ kty: 'OKP', x: 'public', d: '§' }],
])('the structure %j loses any password', (template) => {
  for (const password of passwords) expectRemoved(template, password)
})

test('a secret goes from the output of its command too, unless it is an ordinary word', () => {
  expectRemoved({ output: 'bad argument: §', command: 'redis-cli -a §' }, generated)
  expect(redactSecrets('PGPASSWORD=postgres psql -U postgres').value).toBe(
    'PGPASSWORD=[redacted:password] psql -U postgres',
  )
})

test('encoded text goes if it holds a secret', () => {
  const encodings = [btoa, encodeURIComponent]
  for (const encode of encodings) {
    expectRemoved('got § back', encode(`postgres://bob:${generated}@db/shop`))
    expectRemoved('config=§', encode(JSON.stringify({ password: generated })))
    expect(redactSecrets(encode('https://example.com/login?next=1')).removed).toEqual([])
  }
})

test('a variable may name its owner last', () => expectRemoved('API_KEY_MAPS=§', generated.repeat(2)))

test("the console's token goes, whatever characters it draws", () => {
  for (let seed = 0; seed < 100; seed++) {
    const token = hash('sha256', String(seed), 'base64url')
    expectRemoved('http://127.0.0.1:7000/#token=§', token)
    expectRemoved('Authorization: Bearer §', token)
  }
})

test('password hashes and the private members of a JWK go', () => {
  expectRemoved('bob:§:19000:0', `$6$salt$${generated.repeat(8)}`)
  expectRemoved('{"kty":"OKP","d":"§"}', generated.repeat(5))
})

describe('an invite code', () => {
  const claims = { url: 'https://hub.example', key: 'k'.repeat(43), secret: generated }
  const codeOf = (members: object): string =>
    `a2a-invite-${Buffer.from(JSON.stringify(members)).toString('base64url')}`

  test.each([codeOf(claims), codeOf({ ...claims, pin: 'p'.repeat(44) })])(
    'goes whole, also cut off or wrapped',
    (code) => {
      expectRemoved('a2a join § failed', code)
      expectRemoved('a2a join §…', code.slice(0, -9))
      for (let width = 20; width < 80; width++) {
        expectRemoved('run §\nthen sync', code.replace(new RegExp(`.{${width}}(?=.)`, 'g'), '$&\n  '))
      }
    },
  )
})

test.each([
  ['PASSWORD=§', 'id=abc123xyz'],
  ['CLIENT_SECRET=§', 'src=abc123xyz'],
  ['mysql -p§ shop', 'id=abc123xyz'],
  [{ password: '§' }, 'id=abc123xyz'],
  ['password = §', 'word(x9Kq'],
  ['password = §\nconnect()', 'word(x9Kq'],
])('%j loses %s, which only starts like a mount or a call', expectRemoved)

test.each(
  lines(`
  docker build --secret id=npmrc,src=﹩HOME/.npmrc --secret=id=gh,env=GH_TOKEN .
  podman run --secret db_url,type=env,target=DB_URL shop
  docker service create --secret shop_login nginx
  gcloud secrets versions access latest --secret=shop-db
  gcloud run deploy --set-secrets=DB_PASSWORD=shop-db:latest
  RUN --mount=type=secret,id=npmrc npm ci
  ['docker', 'build', '--secret', 'id=npmrc,src=.npmrc']
  secret: my-tls-cert⏎existingSecret: shop-db⏎imagePullSecret: harbor
  - name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef: {name: db, key: password}⏎- name: ZONE⏎  value: eu1west
  {"name":"DB_PASSWORD","value":"﹩{DB_PASSWORD}"},{"name":"PASSWORD_FILE","value":"db2.txt"}
  password: !Ref DbPassword⏎api_key: "OPENAI_API_KEY"⏎secret: projects/shop/secrets/db/versions/3
  password = var.db⏎token=@/run/token private_key: id_ed25519 PASSWORD=secretref:db
  ﹩{DB_PASSWORD:?unset} ﹩{GH_TOKEN:+present}
  psql --no-password shop; wget --ask-password files.example
  DEBUG=pw:api TOKEN_TTL=3600000ms SECRET_NAME=shop2prod PARTITION_KEY=tenant42
  echo "﹩TOKEN" | docker login --password-stdin; echo ﹩{{ secrets.A }} | docker login --password-stdin
  echo y | sudo apt remove x; echo hello | base64; echo v1.2.3 > version.txt
  cat token.txt | gh auth login --with-token
  ['mysql', '-u', 'root', '-p', 'shop_2024'] and "mysql -p" + password + " shop"
  find /var/lib/mysql -print; docker run -u 1000 -p 127.0.0.1:80:80 x; psql -U bob -p 5432
  sqlplus / as sysdba; sqlplus user/password@db; sqlplus /nolog @setup/all.sql; jdbc:oracle:thin:@db:1521/XE
  uses: actions/checkout@v4, npm i alias@npm:left-pad1@1.3.0
  auth=(user, password) auth: ['basic', 'saml'] login('bob', 'is missing')
  main.c:5432:error:expected:x1 org.x:y:jar:1.2:compile 12:30:45:a:b
  createSigner('secret', 'hmac-sha256'); sqlplus setup/all.sql; TOKEN_MODEL=cl100k_base
  rabbitmqctl add_user fails with a timeout
  the row is identified by "id"
  def seek(cookie, whence=0): passwd = unquote(passwd or '')
  An invite starts with a2a-invite- and a2a-invite-CODE stands for one.
`),
)('%j holds no secret, and stays', (text) => {
  expect(redactForSharing(text)).toEqual({ value: text, removed: [] })
})
