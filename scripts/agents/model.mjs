import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

/** The prompt that makes the scripted model follow `scripts[name]`. */
export const promptFor = (name) => `Follow the script <<${name}>>.`;

/**
 * Serves a scripted model on loopback, in the wire format of `agent`. A script is a list of tool calls, and the number
 * of results in a request says which comes next, so several conversations can run at once. A call may be a function of
 * the results so far.
 */
export async function serveModel(agent, scripts) {
  const conversations = {};
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    if (!agent.endpoint.test(request.url)) return response.writeHead(404).end();
    const sent = JSON.parse(body);
    const name = /<<([\w-]+)>>/.exec(body)?.[1];
    const results = agent.results(sent);
    // Requests without tools ask for a title or a summary, and are no part of the conversation.
    const scripted = name && sent.tools?.length;
    if (scripted) conversations[name] = { request: body, results };
    const next = scripted && scripts[name].flat()[results.length];
    const step = typeof next === 'function' ? next(results) : next;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of agent.reply(step, `call_${name}_${results.length}`, sent)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(agent.endOfStream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, conversations, close: () => server.close() };
}
