const page = (names: string) => new RegExp(`^(${names})(\\.(md|mdx|rst|txt|adoc))?$`, 'i');

const CHANGELOG = page('change(log|s)|release.?notes');
const PROGRESS = page('(claude-)?progress|todo|backlog|current.?state|active.?context');
/** On a site, a page of such a name is written for its readers. */
const RECORD = page('history|news|status|roadmap|glossary');
/** Where people and agents keep notes on the work. Other folders of an agent hold its commands and prompts. */
const NOTES =
  /^(\.(?!remit\/|vitepress\/|vuepress\/|changeset\/)[\w-]+|ai|ai.docs|memory-bank|planning)\/((memory(-bank)?|context|docs|notes)\/)?$/i;
const SITE =
  /^(mkdocs\.ya?ml|book\.toml|docusaurus\.config\.\w+|docs?\/(\.vitepress\/.*|\.vuepress\/.*|conf\.py|_config\.yml|_sidebar\.md|SUMMARY\.md|(docs|mint|package)\.json|mkdocs\.ya?ml|book\.toml))$/;

/** The pages that every task would otherwise append to. */
export function sharedPages(files: readonly string[]): string[] {
  const isSite = files.some((file) => SITE.test(file));
  // A site's changelog then only shows the one at the root.
  const hasChangelog = files.some((file) => CHANGELOG.test(file));
  return files.filter((file) => {
    const folder = file.slice(0, file.lastIndexOf('/') + 1);
    const name = file.slice(folder.length);
    const isPage = [CHANGELOG, PROGRESS, RECORD].some((names) => names.test(name));
    if (NOTES.test(folder)) return (isPage && name.includes('.')) || /^state\.md$/i.test(name);
    if (!/^docs?\/$/i.test(folder)) return isPage && folder === '';
    return isSite ? PROGRESS.test(name) || (CHANGELOG.test(name) && !hasChangelog) : isPage;
  });
}
