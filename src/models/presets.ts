import { OPENAI_BASE_URL } from "./choice";

export interface Preset {
  name: string;
  baseUrl: string;
  /** The URL has a part that only the user knows. */
  isTemplate?: boolean;
}

export const PRESETS: Preset[] = [
  { name: "OpenAI", baseUrl: OPENAI_BASE_URL },
  { name: "Anthropic", baseUrl: "https://api.anthropic.com/v1" },
  { name: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1" },
  { name: "Azure OpenAI", baseUrl: "https://RESOURCE.openai.azure.com/openai/v1", isTemplate: true },
  { name: "Ollama", baseUrl: "http://localhost:11434/v1" },
  { name: "LM Studio", baseUrl: "http://localhost:1234/v1" },
  { name: "llama.cpp", baseUrl: "http://localhost:8080/v1" },
];
