/** White space, or one short word, thirty times over at the end. */
const REPEATED = /(\s{30}|(\S{1,20})(\s*\2){29}\s*)$/;

/** Ollama ends a reply that repeats one token thirty times, and sends no final event. The network is not at fault. */
export function endsInRepetition(text: string): boolean {
  return REPEATED.test(text.slice(-1000));
}
