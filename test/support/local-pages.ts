// What a local server says about itself, for `ModelServer.pages`. test/local-model checks the real ones.
export const listOf =
  (...names: string[]) =>
  () => ({ data: names.map((id) => ({ id })) });

/** Like Ollama, it knows a model's window only once it has loaded the model. */
export function ollamaPages(names: string[], window: number) {
  let loaded: string[] = [];
  return {
    "/v1/models": listOf(...names),
    "/api/ps": () => ({ models: loaded.map((name) => ({ name, context_length: window })) }),
    "/api/generate"({ model }: { model: string }) {
      loaded = names.filter((name) => name === model || name === `${model}:latest`);
      return { done: true };
    },
  };
}
