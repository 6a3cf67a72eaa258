export const runMcp: (directory: string) => Promise<void> = () => Promise.resolve();
