// Written by web/site/build/chapters.ts when the site is built.
declare module "virtual:trellis-chapters" {
  type Loader<Content> = () => Promise<{ default: Content }>;

  export const chapters: readonly (import("./content.ts").Heading & {
    load: Loader<import("./content.ts").Block[]>;
  })[];
  export const loadGlossary: Loader<import("./content.ts").Term[]>;
}
