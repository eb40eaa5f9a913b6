#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";

new Command("kanzaki").version(version).parse();
