/** Yields pages until one has fewer than `size` items. `read` gets the last item of the page before. */
export async function* pages<Item>(
  size: number,
  read: (last: Item | undefined) => Promise<Item[]>,
): AsyncGenerator<Item[]> {
  let page: Item[] = []
  do {
    page = await read(page.at(-1))
    yield page
  } while (page.length === size)
}
