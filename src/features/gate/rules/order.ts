/** The tasks in the order given, except that each comes after those of them that it depends on. A cycle is cut. */
export function dependencyOrder(tasks: readonly string[], dependsOn: (task: string) => readonly string[]): string[] {
  const ordered: string[] = [];
  const waiting = new Set(tasks);
  const visit = (task: string) => {
    if (!waiting.delete(task)) return;
    dependsOn(task).forEach(visit);
    ordered.push(task);
  };
  tasks.forEach(visit);
  return ordered;
}
