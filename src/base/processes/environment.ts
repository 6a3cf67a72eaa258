/** Inside a git hook these point at one worktree's index and folder, and would mislead git anywhere else. */
const INHERITED =
  /^(GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|\w+_PATHSPECS)|ELECTRON_RUN_AS_NODE)$/;

export function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
}

export const homeFolder = (): string => process.env.HOME ?? process.env.USERPROFILE ?? '';
