import { fileURLToPath } from "node:url";

/** How to start one of the built commands. */
export const command = (name, ...args) => [
  process.execPath,
  fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url)),
  ...args,
];

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const round = (value) => Number(value.toFixed(2));

/** Counts the processes that the command starts, and reports them with its peak memory. */
export const PROBE = `
const children = require("node:child_process");
const { spawn } = children;
let processes = 0;
children.spawn = (...args) => (processes++, spawn(...args));
process.on("exit", () => console.error(JSON.stringify({ processes, mb: process.resourceUsage().maxRSS >> 10 })));`;
