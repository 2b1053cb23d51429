// Transcript records, in the shapes that Claude Code writes.
const TIME = '2026-03-04T10:20:00.000Z';

export const jsonl = (...records) =>
  records
    .flat()
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');

export const prompt = (content, more) => ({
  type: 'user',
  message: { role: 'user', content },
  timestamp: TIME,
  ...more,
});

export const customTitle = (text) => ({ type: 'custom-title', customTitle: text });

export const generatedTitle = (text) => ({ type: 'ai-title', aiTitle: text });

/** A call and its result. */
export function toolCall(name, path, { id = `toolu_${name}_${path}`, failed = false } = {}) {
  const call = { type: 'tool_use', id, name, input: { file_path: path } };
  return [
    { type: 'assistant', message: { role: 'assistant', content: [call] }, timestamp: TIME },
    prompt([{ tool_use_id: id, type: 'tool_result', content: 'Text', ...(failed && { is_error: true }) }]),
  ];
}
