// Bundled apart, as one heavy library: see esbuild.mjs.
export { McpServer } from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";
export { z } from "zod";
