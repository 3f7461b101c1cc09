// OpenAI's Responses API.
import { sliceAfterLast } from './protocol.ts';

export const responsesProtocol = {
  path: /\/responses$/,
  getToolNames: (request) => request.tools?.map(({ name }) => name),
  getNewItems: (request) => sliceAfterLast(request.input, ({ type }) => type === 'function_call'),
  buildEvents({ text, tool, input }, id) {
    const item = tool
      ? { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify(input) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  },
};
