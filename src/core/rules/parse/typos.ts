/** Whether `typed` is `wanted`, but for at most one wrong, missing or extra letter, or two swapped letters. */
export function isTypoOf(typed: string, wanted: string): boolean {
  let same = 0;
  while (same < wanted.length && wanted[same] === typed[same]) {
    same += 1;
  }
  const [wantedRest, typedRest] = [wanted.slice(same), typed.slice(same)];
  const swapped = `${typedRest.charAt(1)}${typedRest.charAt(0)}${typedRest.slice(2)}`;
  return (
    [typedRest.slice(1), swapped].includes(wantedRest) || [typedRest, typedRest.slice(1)].includes(wantedRest.slice(1))
  );
}
