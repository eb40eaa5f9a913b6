import { fileURLToPath } from "node:url";

/** How to start one of the built commands. */
export const command = (name, ...args) => [
  process.execPath,
  fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url)),
  ...args,
];

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const round = (value) => Number(value.toFixed(2));
