// A scripted model on loopback.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { modelApis } from './model-apis.js'

const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value instanceof Object ? value : {}).flatMap(stringsIn)

/**
 * `script` is an async generator. It yields each tool call as `[pattern of the tool's name, input]`, and gets back the
 * texts that the host's next request has added to the conversation.
 */
export async function startModel(script) {
  let earlier = []
  let isFinished = false
  let failure

  async function replyTo(body, tools) {
    // A request without tools is the host's own, such as for a title.
    if (tools.length === 0) return { text: 'Scripted.' }
    const texts = stringsIn({ ...body, tools: undefined })
    const added = withoutEach(texts, earlier)
    earlier = texts

    const { done, value } = await script.next(added)
    isFinished = done
    if (done) return { text: 'Done.' }
    const [name, input] = value
    const tool = tools.find((offered) => name.test(offered.name))
    assert.ok(tool, `${name} is not among the tools: ${tools.map((offered) => offered.name)}`)
    return { calls: [{ id: `call_${crypto.randomUUID().replaceAll('-', '')}`, tool, input }] }
  }

  const server = createServer(async (request, response) => {
    const api = modelApis.find(({ path }) => path.test(request.url.split('?')[0]))
    if (!api) return response.writeHead(404).end()
    const body = await json(request)
    const reply = await replyTo(body, api.toolsIn(body)).catch((error) => {
      failure ??= error
      return { text: 'The script failed.' }
    })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of api.events(reply, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    assertFinished(hostOutput) {
      if (failure)
        throw new Error(`the script failed, and the host printed:\n${hostOutput}`, { cause: failure })
      assert.ok(isFinished, `the host stopped before the script's end:\n${hostOutput}`)
    },
  }
}

/** A text that comes a second time is new too, so each earlier text cancels only one. */
function withoutEach(texts, earlier) {
  const rest = [...texts]
  for (const text of earlier) if (rest.includes(text)) rest.splice(rest.indexOf(text), 1)
  return rest
}
