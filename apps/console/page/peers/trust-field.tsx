import { type KnownPeer, trustLabels } from './trust.ts'

type Trust = KnownPeer['trust']

const levels: Trust[] = ['review', 'field', 'absorb']

export function TrustField({ value, onChange }: { value: Trust; onChange(trust: Trust): void }) {
  return (
    <label>
      Their lessons
      <select
        name="trust"
        value={value}
        onChange={({ target }) => onChange(levels[target.selectedIndex] ?? 'review')}
      >
        {levels.map((trust) => (
          <option key={trust} value={trust}>
            {trustLabels[trust]}
          </option>
        ))}
      </select>
    </label>
  )
}
