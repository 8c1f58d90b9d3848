#!/usr/bin/env bash
# Provokes each error of the starter corpus in a scratch folder, offline, and then applies its fix.
# The wording of errors varies with the tools' versions, so this is no part of the test suite.
set -u
here=$(cd "$(dirname "$0")" && pwd)
packets=$here/../corpus/packets.json
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$(dirname "$(python3 -c 'import sys; print(sys.executable)')"):$PATH:$here/../../../node_modules/.bin
reproduced=0 failed=0

prelude='
commit() { echo "$2" >"$1"; git add "$1"; git commit -qm "$1"; }
repo() { git init -qb main "${1:-.}"; cd "${1:-.}"; git config user.name A; git config user.email a@example.com; }
diverged() {
  git init -qb main --bare origin; repo a; commit f 1; git remote add origin ../origin; git push -qu origin main
  git clone -q ../origin ../b; commit g 1; git push -q; cd ..; repo b 2>/dev/null; commit h 1
}
pkg() { mkdir -p "$1"; echo "{\"name\":\"${1/#./app}\",\"version\":\"$2\"${3:+,$3}}" >"$1/package.json"; }
needs() { pkg . 1.0.0 "\"dependencies\":{$1}"; }
js() { echo "$2" >"$1"; node "$1"; }
ts() { echo "$1" >a.mts; shift; tsc --noEmit --strict --module nodenext "$@" a.mts; }
'

run() {
  (cd "$folder" && env -i PATH="$PATH" HOME="$folder/.home" LC_ALL=C TERM=dumb npm_config_offline=true \
    npm_config_audit=false npm_config_update_notifier=false PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1 \
    timeout 120 bash -ec "$prelude$1" 2>&1 </dev/null)
}

# try ID FAILING FIXED [WORDS]: FAILING must fail and print the packet's problem, or else WORDS. FIXED must succeed.
try() {
  local folder=$scratch/$1 output piece fault=
  mkdir -p "$folder/.home"
  output=$(run "$2") && fault='it did not fail'
  while read -r piece; do
    [[ $output == *"$piece"* ]] || fault="it did not print: $piece"
  done < <(jq -r --arg id "starter-$1" --arg words "${4:-}" \
    '(.[] | select(.id == $id) | .content.problem) // "no such packet"
     | if $words == "" then . else $words end | splits("…|\n")' "$packets")
  [[ $fault ]] || output=$(run "$3") || fault='the fix failed'
  if [[ $fault ]]; then
    printf 'FAILED %s: %s\n%s\n' "$1" "$fault" "$(tail -n 12 <<<"$output")"
    failed=$((failed + 1))
  else reproduced=$((reproduced + 1)); fi
}

try git-push-rejected 'diverged; git push' 'cd b; git pull --rebase; git push; ls g h'
try git-divergent-branches 'diverged; git pull' 'cd b; git pull --rebase; ls g h'
try git-no-upstream 'diverged; git switch -c new; git push' 'cd b; git push -u origin HEAD; git push'
try git-index-lock 'repo; touch .git/index.lock; commit f 1' 'rm .git/index.lock; commit f 1'
try git-identity-unknown 'git init -q; git config user.useConfigOnly true; commit f 1' 'repo; commit f 1'
try git-dubious-ownership 'repo; GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git status' \
  'git config --global --add safe.directory "$PWD"; GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git status'
try git-local-changes 'repo; commit f "$(seq 9)"; git branch old; commit f "$(seq 10)"; sed -i 1d f; git switch old' \
  'git stash push; git switch old; git stash pop; test "$(cat f)" = "$(seq 2 9)"'
try git-shallow-history 'diverged; git clone -q --depth 1 "file://$PWD" ../c; cd ../c; git diff HEAD~1' \
  'cd c; git fetch --deepen=1; git diff HEAD~1'
try git-editor 'repo; commit f 1; git commit --amend' 'git commit --amend --no-edit; GIT_EDITOR=true git commit --amend'

try npm-eresolve 'pkg lib 1.0.0; npm pack ./lib; pkg lib 2.0.0; pkg plugin 1.0.0 "\"peerDependencies\":{\"lib\":\"^1\"}"
  npm pack ./lib ./plugin; needs "\"lib\":\"file:lib-2.0.0.tgz\",\"plugin\":\"file:plugin-1.0.0.tgz\""; npm install' \
  'sed -i s/lib-2/lib-1/ package.json; npm install'
try npm-ci-out-of-sync 'pkg lib 1.0.0; needs ""; npm install; needs "\"lib\":\"file:lib\""; npm ci' 'npm install; npm ci'
try npm-ci-no-lockfile 'needs ""; npm ci' 'npm install; npm ci'
try npm-workspace-protocol 'pkg lib 1.0.0; echo "packages: [lib]" >pnpm-workspace.yaml
  needs "\"lib\":\"workspace:*\""; npm install' 'pnpm install; ls node_modules/lib/package.json'
try pnpm-outdated-lockfile 'pkg lib 1.0.0; needs ""; pnpm install; needs "\"lib\":\"file:lib\""; pnpm install --frozen-lockfile' \
  'pnpm install --no-frozen-lockfile; pnpm install --frozen-lockfile'

listen='const on = (port, then) => net.createServer().listen(port, "127.0.0.1", then)'
try node-eaddrinuse "node -e '$listen; const a = on(0, () => on(a.address().port))'" \
  "node -e '$listen; on(0, () => on(0, process.exit))'"
try node-require-in-esm 'js a.mjs "require(\"node:fs\")"' 'mv a.mjs a.cjs; node a.cjs'
try node-dirname-in-esm 'js a.mjs __dirname' 'test "$(js a.mjs "console.log(import.meta.dirname)")" = "$PWD"'
try node-esm-extension 'touch util.js; js a.mjs "import \"./util\""' 'js a.mjs "import \"./util.js\""'
try node-json-import 'echo 1 >d.json; js a.mjs "import d from \"./d.json\""' \
  'js a.mjs "import d from \"./d.json\" with { type: \"json\" }"' 'needs an import attribute of'
try node-heap 'ulimit -c 0; NODE_OPTIONS=--max-old-space-size=16 js a.js "Array.from({ length: 1e6 }, (_, n) => ({ n }))"' \
  'NODE_OPTIONS=--max-old-space-size=256 node a.js'
try node-openssl-md4 'js a.js "require(\"crypto\").createHash(\"md4\")"' 'NODE_OPTIONS=--openssl-legacy-provider node a.js'

try ts-unknown-catch 'ts "try {} catch (e) { e.message }"' 'ts "try {} catch (e) { e instanceof Error ? e.message : String(e) }"'
try ts-import-extension 'echo "export const n = 1" >util.ts; ts "import { n } from \"./util\""' 'ts "import { n } from \"./util.js\""'
try ts-type-only-import 'echo "export type T = 1" >t.mts; ts "import { T } from \"./t.mjs\"" --verbatimModuleSyntax' \
  'ts "import type { T } from \"./t.mjs\"" --verbatimModuleSyntax'
try ts-missing-declarations 'pkg lib 1.0.0; touch lib/index.js; mkdir node_modules; mv lib node_modules
  ts "import { n } from \"lib\""' \
  'echo "declare module \"lib\" { const n: 1 }" >lib.d.ts; ts "import { n } from \"lib\"" lib.d.ts'

# With no index and no such file, the first command cannot install anything on any system.
try pip-externally-managed '/usr/bin/python3 -m pip install ./missing' \
  'i=lib-1.dist-info; mkdir $i; touch lib.py $i/RECORD; printf "Metadata-Version: 2.1\nName: lib\nVersion: 1\n" >$i/METADATA
  echo "Wheel-Version: 1.0" >$i/WHEEL; python3 -m zipfile -c lib-1-py3-none-any.whl lib.py $i; rm -r lib.py $i
  python3 -m venv .venv; .venv/bin/python -m pip install ./*.whl; .venv/bin/python -c "import lib"'
try python-module-not-found 'python3 -m venv --without-pip .venv; touch "$(echo .venv/lib/*/site-packages)/mine.py"
  python3 -c "import mine"' '.venv/bin/python -c "import mine"'
try python-relative-import 'mkdir p; touch p/u.py; echo "from . import u" >p/main.py; python3 p/main.py' 'python3 -m p.main'
writers='import sqlite3, sys, threading
a = sqlite3.connect("db", check_same_thread=False); a.execute("begin immediate"); threading.Timer(1, a.commit).start()
sqlite3.connect("db", timeout=int(sys.argv[1])).execute("begin immediate")'
try sqlite-locked "python3 -c '$writers' 0" "python3 -c '$writers' 30"

try shell-crlf 'printf "#!/usr/bin/env bash\r\ntrue\r\n" >s; chmod +x s; ./s' "perl -pi -e 's/\\r\$//' s; ./s"
try shell-pipefail-in-sh 'printf "#!/usr/bin/env bash\nset -o pipefail\n" >s; dash s' 'bash s'
try shell-argument-list 'ulimit -s 1024; seq -f %0200g.log 3000 | xargs touch; ls *.log' \
  'ulimit -s 1024; test "$(find . -maxdepth 1 -name "*.log" -exec ls {} + | wc -l)" = 3000'
try shell-pipeline-status 'false | tee log; echo "status $?"; false' 'set -o pipefail; ! false | tee log' 'status 0'
try tar-not-gzip 'touch f; tar -cf a.tar.gz f; tar -xzf a.tar.gz' 'rm f; tar -xf a.tar.gz; ls f'
try tar-archive-in-tree 'mkdir d; cd d; head -c 20M /dev/urandom >f; sleep 1; tar -czf out.tar.gz .' \
  'rm d/out.tar.gz; tar -czf out.tar.gz -C d .'
try ssh-key-mode 'ssh-keygen -qt ed25519 -N "" -f key; chmod 644 key; ssh-keygen -yf key' 'chmod 600 key; ssh-keygen -yf key'

limited='let calls = 0
const server = http.createServer((_, reply) => reply.writeHead(calls++ ? 200 : 429, { "Retry-After": 1 }).end())
server.listen(0, "127.0.0.1", () => child_process
  .spawn("curl", ["-fsS", "--retry", process.argv[1], `http://127.0.0.1:${server.address().port}`], { stdio: "inherit" })
  .on("exit", process.exit))'
try http-429 "node -e '$limited' 0" "node -e '$limited' 3" 'curl: (22) The requested URL returned error: 429'
page='const reply = new Response("<!DOCTYPE html><title>Not found</title>", { status: 404 })'
try node-fetch-status "node -e '$page; reply.json()'" "node -e '$page; reply.ok ? reply.json() : console.log(reply.status)' | grep 404"

echo "Reproduced $reproduced of $(jq length "$packets"), failed $failed"
((failed == 0))
