import type { Services } from "../services";

/** What it takes to choose a model, and to say which is in effect. */
export type ModelServices = Pick<Services, "context" | "repositories" | "loadSetup">;
