const entryFile = /^(index|main)\.tsx?$/

/** Searches breadth first, and returns the edges of the shortest way from `start` back to itself. */
function shortestCycle(start, edges) {
  const paths = new Map([[start, []]])
  for (const [node, path] of paths) {
    for (const edge of edges.filter(({ from }) => from === node)) {
      if (edge.to === start) return [...path, edge]
      if (!paths.has(edge.to)) paths.set(edge.to, [...path, edge])
    }
  }
}

/** Returns enough cycles to show every node that is part of one. */
function cyclesIn(edges) {
  const cycles = []
  for (const node of new Set(edges.map(({ from }) => from))) {
    if (cycles.flat().some(({ from }) => from === node)) continue
    const cycle = shortestCycle(node, edges)
    if (cycle) cycles.push(cycle)
  }
  return cycles
}

const pathOf = (cycle) => [cycle[0].from, ...cycle.map(({ to }) => to)].join(' -> ')

/**
 * Turns an import into an edge between two children of the deepest folder that holds both files.
 * That folder's loose files count as one child, `*`. An entry file stands apart from them, because
 * its job is to import from every subfolder.
 */
function folderEdge(cause) {
  const [from, to] = [cause.from.split('/'), cause.to.split('/')]
  const depth = from.findIndex((name, index) => name !== to[index])
  const childOf = (names) => {
    const name = names[depth]
    const child = depth < names.length - 1 ? `${name}/` : entryFile.test(name) ? name : '*'
    return [...names.slice(0, depth), child].join('/')
  }
  return { from: childOf(from), to: childOf(to), cause }
}

/** Describes the cycles between files, and those between sibling folders with an import for each step. */
export function* cycleFaults(imports) {
  for (const cycle of cyclesIn(imports)) yield `has a cycle of files: ${pathOf(cycle)}`

  const edges = imports
    .filter(({ from, to }) => from !== to)
    .map(folderEdge)
    .filter(({ from, to }) => from !== to)
  for (const cycle of cyclesIn(edges)) {
    const causes = cycle.map(({ cause }) => `\n  ${cause.from} imports ${cause.to}`)
    yield `has a cycle of folders: ${pathOf(cycle)}${causes.join('')}`
  }
}
