/** The text of a file. See text-imports.ts. */
declare module '*?raw' {
  const text: string;
  export default text;
}

/** The code of a script, bundled for the browser. See text-imports.ts. */
declare module '*?browser' {
  const code: string;
  export default code;
}

/** The code of a script, bundled for a worker thread. See text-imports.ts. */
declare module '*?thread' {
  const code: string;
  export default code;
}
