// Anthropic's Messages API.
import { sliceAfterLast } from './protocol.ts';

export const messagesProtocol = {
  path: /\/messages$/,
  getToolNames: (request) => request.tools?.map(({ name }) => name),
  getNewItems: (request) => sliceAfterLast(request.messages, ({ role }) => role === 'assistant'),
  buildEvents({ text, tool, input }, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    const block = tool
      ? { type: 'tool_use', id, name: tool, input: {} }
      : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};
