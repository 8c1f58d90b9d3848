import { expect, test } from 'vitest'
import { mainStepOf, stepsOf } from '../../../src/features/episodes/command-line.ts'

test.each([
  ['git push origin main', 'git push'],
  ['git -C app push', 'git push'],
  ['npm run test -- --watch=false', 'npm test'],
  ['pnpm --filter web build', 'pnpm build'],
  ['cd "my app" && CI=1 npm test 2>&1 | tail -20', 'npm test'],
  ['sudo -E /usr/bin/make -j4 install > build.log', 'make install'],
  ['PATH=/opt/bin:$PATH timeout 60 npx -y vitest run', 'vitest run'],
  ['uv run python3.12 -m pytest tests/test_api.py -k login', 'pytest'],
  ['python scripts/migrate.py --dry-run', 'python migrate.py'],
  ['python -c "import yaml"', 'python -c import_yaml'],
  ['python3 - <<X\nimport yaml\nX', 'python =import_yaml'],
  ['curl -f https://ann:pass@api.example/v1/users?page=2', 'curl api.example/v1/users'],
  ['./gradlew assemble', 'gradlew assemble'],
  ['docker compose up -d', 'docker compose up'],
  ['cargo run', 'cargo run'],
  ['gcc main.c -o main', 'gcc'],
  ["bash -lc 'cd api; go test ./...'", 'go test'],
  ['cat > a.py <<EOF\nimport os; print(1 | 2)\nEOF\npython a.py', 'python a.py'],
  ['# Try it again\nmake \\\n  deploy', 'make deploy'],
  ['(cd web && yarn build); echo done', 'yarn build'],
  ['git commit -m "mend a && b; c"', 'git commit'],
  ['terraform apply --help', 'terraform --help'],
  ['grep -rn TODO src | head', 'head'],
])('%j is for %j', (line, program) => {
  expect(mainStepOf(stepsOf(line))?.program).toBe(program)
})

test.each([
  ['make', false],
  ['make && echo ok', false],
  ['cd app; make 2>&1', false],
  ['make | tail', true],
  ['make || true', true],
  ['make; echo $?', true],
  ['make && echo ok || echo failed', true],
])('%j hides the status of make: %s', (line, isHidden) => {
  expect(stepsOf(line).find(({ program }) => program === 'make').isStatusHidden).toBe(isHidden)
})

test.each(['', '  ', '|', '"unclosed', 'sudo', 'A=1', '<<'.repeat(20_000)])(
  'an odd line still has steps or none: %.20j',
  (line) => {
    expect(stepsOf(line).length).toBeLessThanOrEqual(1)
  },
)
