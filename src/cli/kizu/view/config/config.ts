import { DEFAULT_BINDINGS, type Bindings } from "./bindings";
import type { Palette } from "./palette";

export interface Config {
  theme: "auto" | "dark" | "light";
  editor?: string;
  mouse: boolean;
  keys: Bindings;
  colors: Palette;
}

export const DEFAULT_CONFIG: Config = { theme: "auto", mouse: true, keys: DEFAULT_BINDINGS, colors: {} };
