#!/usr/bin/env node
// Hooks run around every edit of an agent, so they are dispatched before the argument parser loads.
import { hook, isHookCommand } from "./kizu/hook";

const [command = "", ...flags] = process.argv.slice(2);

if (isHookCommand(command) && flags.every((flag) => flag === "--review" || flag === "--fallback")) {
  void hook(command, flags);
} else {
  void import("./kizu/commands");
}
