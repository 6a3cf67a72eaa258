export const runHook: (agent: string) => Promise<void> = () => Promise.resolve();
