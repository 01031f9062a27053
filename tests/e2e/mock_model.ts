// A model API on loopback that answers "ok" and keeps every request.

const callId = () => `call_${crypto.randomUUID().slice(0, 8)}`;

function anthropic({ model }, tokens, tool, text) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const [block, delta] = tool
    ? [
      { type: "tool_use", id: callId(), name: tool.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(tool.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text }];
  const id = `msg_${crypto.randomUUID()}`;
  return [
    {
      type: "message_start",
      message: {
        id,
        type: "message",
        role: "assistant",
        model,
        content: [],
        usage,
      },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    },
    { type: "message_stop" },
  ];
}

function responses(_request, tokens, tool, text) {
  const { name, namespace, input } = tool ?? {};
  const call = typeof input === "string"
    ? { type: "custom_tool_call", input }
    : { type: "function_call", arguments: JSON.stringify(input) };
  const content = [{ type: "output_text", text }];
  const usage = {
    input_tokens: tokens,
    output_tokens: 1,
    total_tokens: tokens + 1,
  };
  return [
    {
      type: "response.output_item.done",
      item: tool
        ? { ...call, name, namespace, call_id: callId() }
        : { type: "message", role: "assistant", content },
    },
    { type: "response.completed", response: { id: "r1", usage } },
  ];
}

function chat(_request, tokens, tool, content) {
  const call = tool && {
    index: 0,
    id: callId(),
    type: "function",
    function: { name: tool.name, arguments: JSON.stringify(tool.input) },
  };
  const delta = call ? { tool_calls: [call] } : { content };
  const choice = {
    index: 0,
    delta: { role: "assistant", ...delta },
    finish_reason: call ? "tool_calls" : "stop",
  };
  const usage = {
    prompt_tokens: tokens,
    completion_tokens: 1,
    total_tokens: tokens + 1,
  };
  return [{ id: "c1", choices: [choice], usage }, "[DONE]"];
}

function gemini(_request, tokens, tool, text) {
  const part = tool
    ? { functionCall: { name: tool.name, args: tool.input } }
    : { text };
  const content = { role: "model", parts: [part] };
  const usageMetadata = { promptTokenCount: tokens };
  return [{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }];
}

const APIS = {
  "/v1/messages": anthropic,
  "/v1/responses": responses,
  "/v1/chat/completions": chat,
  ":streamGenerateContent": gemini,
  ":generateContent": gemini,
};

function textsOf(value) {
  if (typeof value === "string") return [value];
  return Object.values(value ?? {}).flatMap(textsOf);
}

/**
 * `model.answers` queues the token count, the tool call or the text of the next answers.
 * `model.aside` is a second queue, for the requests that it `takes`.
 */
export function startModel() {
  const model = { requests: [], answers: [] };
  const options = { hostname: "127.0.0.1", port: 0, onListen() {} };
  const server = Deno.serve(options, async (request) => {
    const { pathname } = new URL(request.url);
    const api = Object.keys(APIS).find((path) => pathname.endsWith(path));
    if (!api) return new Response("{}", { status: 404 });
    const body = await request.json();
    const text = textsOf(body).join("\n");
    model.requests.push(text);
    const { answers } = model.aside?.takes(text) ? model.aside : model;
    const { tokens = 10, tool, says = "ok" } = answers.shift() ?? {};
    model.lastBody = body;
    const answer = APIS[api](body, tokens, tool, says);
    if (api === ":generateContent") return Response.json(answer[0]);
    const events = answer.map((event) =>
      (event.type ? `event: ${event.type}\n` : "") +
      `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`
    );
    const headers = { "content-type": "text/event-stream" };
    return new Response(events.join(""), { headers });
  });
  model.url = `http://127.0.0.1:${server.addr.port}`;
  model.stop = () => server.shutdown();
  return model;
}
