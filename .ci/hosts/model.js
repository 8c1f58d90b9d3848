// A scripted model on loopback.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { modelApis } from './model-apis.js'

const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value instanceof Object ? value : {}).flatMap(stringsIn)

/**
 * `scripts` has a generator for each prompt, and a request goes to the last one whose prompt it holds outside a tool call.
 * A script yields the tool calls of one reply, each as `[pattern of the tool's name, input]`, and gets back the texts that
 * are new in the next request.
 */
export async function startModel(scripts) {
  const conversations = Object.entries(scripts).map(([prompt, script]) => ({ prompt, script, seen: new Set() }))
  const problems = []

  function replyTo(body, tools) {
    const texts = stringsIn({ ...body, tools: undefined })
    const conversation = conversations.find(({ prompt }) => texts.some((text) => text.includes(prompt)))
    // A request without tools is the host's own, such as for a title.
    if (!conversation || tools.length === 0) return { text: 'Scripted.' }
    const news = texts.filter((text) => !conversation.seen.has(text))
    for (const text of news) conversation.seen.add(text)

    const { done, value } = conversation.script.next(news)
    if (done) {
      conversation.isFinished = true
      return { text: 'Done.' }
    }
    const calls = value.map(([name, input]) => {
      const tool = tools.find((offered) => name.test(offered.name))
      if (!tool) throw new Error(`${name} is not among ${tools.map((offered) => offered.name)}`)
      return { id: `call_${crypto.randomUUID().replaceAll('-', '')}`, tool, input }
    })
    return { calls }
  }

  const server = createServer(async (request, response) => {
    const api = modelApis.find(({ path }) => path.test(request.url.split('?')[0]))
    if (!api) return response.writeHead(404).end()
    const body = await json(request)
    if (process.env.DUMP) (await import('node:fs')).appendFileSync(process.env.DUMP, `${JSON.stringify(body)}\n`) // DUMP
    let reply = { text: 'The script failed.' }
    try {
      reply = replyTo(body, api.toolsIn(body))
    } catch (error) {
      problems.push(error)
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of api.events(reply, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    assertFinished() {
      if (problems.length > 0) throw problems[0]
      const unfinished = conversations.find(({ isFinished }) => !isFinished)
      if (unfinished) throw new Error(`the host left the script "${unfinished.prompt}" unfinished`)
    },
  }
}
