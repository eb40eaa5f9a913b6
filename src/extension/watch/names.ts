// These are in package.json too.
export { LIVE_SCHEME } from "../uris";
export const LIVE_VIEW = "kanzaki.live";
