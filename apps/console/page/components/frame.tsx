import { type ReactNode, useEffect } from 'react'
import { Link } from 'wouter'
import { numberText, pagePath } from '../lib/format.ts'
import { Text } from './text.tsx'

type HeadingProps = { title: string; lead?: ReactNode; children?: ReactNode }

export function Heading({ title, lead, children }: HeadingProps) {
  useEffect(() => {
    document.title = `${title.replace(/\p{C}/gu, '')} · a2a console`
  }, [title])
  return (
    <div className="heading">
      <div>
        <h1>
          <Text>{title}</Text>
        </h1>
        {lead && <p className="lead">{lead}</p>}
      </div>
      {children && <div className="actions">{children}</div>}
    </div>
  )
}

type Tab = { name: string; href: string; isCurrent: boolean; count?: number }

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ name, href, isCurrent, count = 0 }) => (
        <Link key={name} href={href} aria-current={isCurrent ? 'page' : undefined}>
          {name} {count > 0 && <span className="count">{numberText(count)}</span>}
        </Link>
      ))}
    </nav>
  )
}

export function Card({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="card">
      <h2>
        <Text>{title}</Text>
      </h2>
      {children}
    </section>
  )
}

/** Any string may be a peer's. */
const asSafeText = (value: ReactNode) => (typeof value === 'string' ? <Text>{value}</Text> : value)

/** A fact with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{asSafeText(value)}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

type TableProps<Row> = {
  rows: Row[]
  /** Maps each column's heading to the function that fills its cells. */
  columns: Record<string, (row: Row, index: number) => ReactNode>
  keyOf?(row: Row): string | number
}

/** On a narrow screen each row becomes a block, whose cells name their columns. */
export function Table<Row>({ rows, columns, keyOf }: TableProps<Row>) {
  return (
    <table>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row) ?? index}>
            {Object.entries(columns).map(([heading, cellOf]) => (
              <td key={heading} data-column={heading}>
                {asSafeText(cellOf(row, index))}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

export function TableCard<Row>({ className = '', ...table }: TableProps<Row> & { className?: string }) {
  return (
    <div className={`card flush ${className}`}>
      <Table {...table} />
    </div>
  )
}

export function TextLink({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href}>
      <Text>{children}</Text>
    </Link>
  )
}

export function SenderLink({ name }: { name: string }) {
  return <TextLink href={pagePath('/peers/one', { name })}>{name}</TextLink>
}

export function WorkflowLink({ name }: { name: string }) {
  return <TextLink href={pagePath('/audit/workflows', { name })}>{name}</TextLink>
}
