export const viewport = { width: 1280, height: 800 };

/** Chromium's flags, which Electron takes too, for reaching nothing but this computer. */
export const offlineFlags = [
  "--disable-background-networking",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
