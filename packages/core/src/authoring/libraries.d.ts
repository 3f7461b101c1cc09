declare module 'npm-packlist' {
  export default function packlist(tree: {
    path: string;
    package: object;
    isProjectRoot: boolean;
  }): Promise<string[]>;
}

declare module 'libnpmpublish/lib/publish.js' {
  export default function publish(
    manifest: object,
    tarball: Buffer,
    options: object,
  ): Promise<Pick<Response, 'status' | 'headers'>>;
}
