// Installs Ollama, llama.cpp and a small chat model on first use, and starts either server on a free port.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { setPriority } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { installOnce } from "../editor/launch/shared-cache";
import { eventually } from "../editor/support/eventually";
import { installFromConda } from "../support/provide-program";
import { tempFolder } from "../support/repo";

export interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

/** Neither a default of Kanzaki's or a server's, nor what the model was trained for. */
export const WINDOW = 3584;

const WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct";
const WEIGHT_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];
const THREADS = process.env.TEST_MODEL_THREADS ?? "1";

export async function startOllama(): Promise<LocalServer> {
  const { server } = await ollamaWith(await provideModels());
  return server;
}

export async function startLlamaCpp(): Promise<LocalServer> {
  const program = await provide("llama.cpp", "9222", "llama-server");
  const models = await provideModels();
  const { layers } = JSON.parse(readFileSync(join(models, "manifests/registry.ollama.ai/library/smol/latest"), "utf8"));
  const { digest } = layers.find(({ mediaType }) => mediaType.endsWith(".model"));
  const port = await freePort();
  const options = {
    model: join(models, "blobs", digest.replace(":", "-")),
    alias: "smol:latest",
    "chat-template": "chatml",
    "ctx-size": WINDOW,
    "flash-attn": "off",
    threads: THREADS,
    port,
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  return start(program, args, { HOME: tempFolder() }, port);
}

async function provide(name: string, version: string, program: string): Promise<string> {
  const prefix = await installOnce(`${name}-${version}`, (it) => installFromConda(`${name}=${version}=cpu*`, it));
  return join(prefix, "bin", program);
}

/** Ollama's store of models. Ollama converts the weights to GGUF, which llama.cpp reads too. */
function provideModels(): Promise<string> {
  return installOnce(`smollm2-135m-${THREADS}`, async (models) => {
    const folder = tempFolder();
    for (const name of WEIGHT_FILES) {
      const response = await fetch(`https://huggingface.co/${WEIGHTS}/resolve/main/${name}`);
      if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
      await pipeline(response.body!, createWriteStream(join(folder, name)));
    }
    writeFileSync(join(folder, "Modelfile"), `FROM .\nPARAMETER num_thread ${THREADS}\n`);

    mkdirSync(models);
    const { server, program, env } = await ollamaWith(models);
    try {
      await promisify(execFile)(program, ["create", "smol", "--quantize", "q8_0"], { cwd: folder, env });
    } finally {
      await server.stop();
      rmSync(folder, { recursive: true });
    }
  });
}

async function ollamaWith(models: string) {
  const program = await provide("ollama", "0.24.0", "ollama");
  const port = await freePort();
  const env = {
    HOME: tempFolder(),
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_MODELS: models,
    OLLAMA_CONTEXT_LENGTH: String(WINDOW),
    OLLAMA_NO_CLOUD: "1",
  };
  return { server: await start(program, ["serve"], env, port), program, env };
}

async function start(program: string, args: string[], env: NodeJS.ProcessEnv, port: number): Promise<LocalServer> {
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  setPriority(child.pid!, 15);
  const exit = once(child, "exit");
  process.once("exit", () => child.kill());
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-2000)));

  const url = `http://127.0.0.1:${port}/v1`;
  await Promise.race([
    eventually(async () => (await fetch(`${url}/models`)).ok || Promise.reject(new Error(log)), 300_000),
    exit.then(() => Promise.reject(new Error(`${program} stopped:\n${log}`))),
  ]);
  return { url, stop: async () => void (child.kill(), await exit) };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
