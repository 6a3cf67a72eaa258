export interface ProjectFiles {
  files: readonly string[];
  has: (file: string) => boolean;
  /** Empty for a file that is absent. */
  text: (file: string) => string;
}

/** Folders that hold samples, trials or other projects. */
const NOT_THE_PROJECT =
  /(^|\/)(node_modules|vendor|third.?party|[^/]*fixture[^/]*|__tests?__|testdata|([^/]*[-_])?(examples?|samples?|templates?|tests?|e2e|bench(es|marks?)?|demos?|playgrounds?|listings|exercises|starters?))\//i;

export const isOwnFile = (file: string): boolean => !NOT_THE_PROJECT.test(file);
