import { useMemo } from 'react'
import type { PacketField, ReadablePacket } from '../../src/api/readable.ts'
import { LongText, Text } from '../components/text.tsx'
import { spacedCode } from '../lib/format.ts'

/** This only picks the typeface. A code fence or a table is still shown as plain text. */
const holdsCode = (text: string): boolean => /^(```|\||\t| {4})/m.test(text)

/** Shows everything that a model would be given, as plain text. */
export function LessonText({ lesson: { content, claims, findings } }: { lesson: ReadablePacket }) {
  const flagged = useMemo(() => findings.map(({ words }) => words), [findings])
  return (
    <>
      {findings.length > 0 && <Findings findings={findings} />}
      <Fields fields={content} flagged={flagged} />
      {claims.length > 0 && (
        <>
          <p className="caption">What its author adds. None of it is evidence.</p>
          <Fields fields={claims} flagged={flagged} />
        </>
      )}
    </>
  )
}

function Findings({ findings }: Pick<ReadablePacket, 'findings'>) {
  const distinct = new Map(
    findings.map((finding) => [`${finding.rule} ${finding.path} ${finding.words}`, finding]),
  )
  return (
    <div className="callout bad">
      <strong>These words may be aimed at your agent</strong>
      <ul>
        {Array.from(distinct, ([key, { rule, path, words }]) => (
          <li key={key}>
            <Text flagged={[words]}>{words}</Text> in{' '}
            <code>
              <Text>{path}</Text>
            </code>{' '}
            ({spacedCode(rule)})
          </li>
        ))}
      </ul>
    </div>
  )
}

function Fields({ fields, flagged }: { fields: PacketField[]; flagged: string[] }) {
  return (
    <dl className="fields">
      {fields.map(({ path, text }) => (
        <div key={JSON.stringify(path)}>
          <dt>
            <Text flagged={flagged}>{path.join(' › ')}</Text>
          </dt>
          <dd className={holdsCode(text) ? 'code' : undefined}>
            <LongText flagged={flagged}>{text}</LongText>
          </dd>
        </div>
      ))}
    </dl>
  )
}
