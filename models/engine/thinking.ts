import { QwenChatWrapper } from 'node-llama-cpp';
import type { ChatModelResponse, ChatWrapper } from 'node-llama-cpp';

export interface Thought {
  text: string;
  ended: boolean;
}

/**
 * The text with which a model ends its thinking, or nothing if it does not think. The template
 * decides, as the library's wrappers serve whole families: Qwen's would have Qwen2.5 think too.
 */
export function thoughtEnd(wrapper: ChatWrapper, template = ''): string | undefined {
  const end = wrapper.settings.segments?.thought?.suffix?.toString().trim();
  return end && template.includes(end) ? end : undefined;
}

/** A response that opens with a thought. In one that has not ended, `mark` is where it goes on. */
export function withThought(
  wrapper: ChatWrapper,
  { text, ended }: Thought,
  mark: string,
): ChatModelResponse['response'] {
  const segment = { type: 'segment', segmentType: 'thought', ended } as const;
  if (!ended) return [{ ...segment, text: text + mark }];
  // Qwen's templates have a blank line here, which its wrapper leaves to the model.
  return [{ ...segment, text }, wrapper instanceof QwenChatWrapper ? `\n\n${mark}` : mark];
}
