// The four streaming APIs that the hosts speak. Each lists a request's tools, and writes a reply as server-sent events.
// A reply is `{ text }`, or `{ calls }` where a call is `{ id, tool, input }`.

const messages = {
  path: /\/messages$/,
  toolsIn: ({ tools = [] }) => tools,
  events({ text, calls }, { model }) {
    const blocks = calls?.map(({ id, tool, input }) => [
      { type: 'tool_use', id, name: tool.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]) ?? [
      [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ],
    ]
    const usage = { input_tokens: 1, output_tokens: 1 }
    const id = `msg_${crypto.randomUUID()}`
    return [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  },
}

const responses = {
  path: /\/responses$/,
  toolsIn: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.tools?.map((member) => ({ ...member, namespace: tool.name })) ?? tool),
  events({ text, calls }) {
    const items = calls?.map(({ id, tool: { name, namespace }, input }) => ({
      type: 'function_call',
      call_id: id,
      name,
      namespace,
      arguments: JSON.stringify(input),
    })) ?? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }]
    const response = { id: `resp_${crypto.randomUUID()}` }
    return [
      { type: 'response.created', response },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ]
  },
}

const chatCompletions = {
  path: /\/chat\/completions$/,
  toolsIn: ({ tools = [] }) => tools.flatMap((tool) => tool.function ?? []),
  events({ text, calls }, { model }) {
    const tool_calls = calls?.map(({ id, tool, input }, index) => ({
      index,
      id,
      type: 'function',
      function: { name: tool.name, arguments: JSON.stringify(input) },
    }))
    const chunk = { id: `chat_${crypto.randomUUID()}`, object: 'chat.completion.chunk', created: 1, model }
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 }
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }], usage },
    ]
  },
}

const gemini = {
  path: /:streamGenerateContent$/,
  toolsIn: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []),
  events({ text, calls }) {
    const parts = calls?.map(({ tool, input }) => ({ functionCall: { name: tool.name, args: input } })) ?? [
      { text },
    ]
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }]
  },
}

export const modelApis = [messages, responses, chatCompletions, gemini]
