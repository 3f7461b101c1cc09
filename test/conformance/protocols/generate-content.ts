// Google's Gemini API.
import { sliceAfterLast } from './protocol.ts';

export const generateContentProtocol = {
  path: /:streamGenerateContent$/,
  getToolNames: (request) => request.tools?.[0]?.functionDeclarations?.map(({ name }) => name),
  getNewItems: (request) => sliceAfterLast(request.contents, ({ role }) => role === 'model'),
  buildEvents({ text, tool, input }) {
    const contentSegment = tool ? { functionCall: { name: tool, args: input } } : { text };
    return [
      {
        candidates: [{ content: { role: 'model', parts: [contentSegment] }, finishReason: 'STOP' }],
      },
    ];
  },
};
