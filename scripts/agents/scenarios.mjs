import assert from 'node:assert/strict';
import { promptFor } from './model.mjs';

const CART = 'src/cart/cart.js';
const CHECKOUT = 'src/checkout/checkout.js';
const SEARCH = 'src/search/search.js';

const overwrite = (agent, shop, file) => agent.write(shop.file(file), '// Written by the agent.\n');
const newFile = (file) => file.replace('.js', 'Extra.js');
const changed = (shop) => shop.run('git', 'status', '--porcelain', '-uall').match(/\S+$/gm) ?? [];

/** What the model does in each conversation, and what must be true afterwards. `search` is somebody else's claim. */
export const scenarios = [
  {
    title: 'is briefed, is refused a foreign edit and a stash, claims by command and edits its own file',
    scripts: (agent, shop) => ({
      main: [
        agent.read?.(shop.file(SEARCH)) ?? agent.shell(`cat ${SEARCH}`),
        overwrite(agent, shop, SEARCH),
        agent.shell('remit claim cart-model'),
        overwrite(agent, shop, newFile(CART)),
        overwrite(agent, shop, 'notes.js'),
        agent.shell('git stash -u'),
      ],
    }),
    verify({ main }, shop) {
      const [, foreign, , , outside, stash] = main.results;
      assert.match(main.request, /Open tasks: .*checkout-api/);
      assert.match(foreign, /search-agent/);
      // Only a session with a claim is kept out of a file that nobody owns, so this shows the binding.
      assert.match(outside, /cart-model/);
      assert.match(stash, /git stash would/);
      assert.deepEqual(changed(shop), [newFile(CART)]);
    },
  },
  {
    title: 'is told of a shell write outside its claim',
    scripts: (agent) => ({ main: [agent.shell('remit claim cart-model'), agent.shell(`echo // >> ${SEARCH}`)] }),
    verify: ({ main }) => assert.match(main.request, /That command changed.*search-agent/),
  },
  {
    title: 'is bound by a claim through MCP',
    mode: { sandboxed: true },
    scripts: (agent, shop) => ({
      main: [
        agent.mcp('claim', { task: 'cart-model' }),
        overwrite(agent, shop, newFile(CART)),
        overwrite(agent, shop, 'notes.js'),
      ],
    }),
    verify({ main }, shop) {
      assert.deepEqual(changed(shop), [newFile(CART)], main.results.join('\n'));
    },
  },
  {
    title: 'is sent to MCP when its sandbox keeps a command from claiming',
    appliesTo: (agent) => agent.name === 'codex',
    mode: { sandboxed: true },
    scripts: (agent) => ({ main: [agent.shell('remit status'), agent.shell('remit claim cart-model')] }),
    verify({ main }) {
      assert.match(main.results[0], /exited with code 0.*search-agent/);
      assert.match(main.results[1], /MCP/);
    },
  },
  {
    title: 'still needs permission for an edit that passes',
    appliesTo: (agent) => agent.name === 'claude',
    mode: { unapproved: true },
    scripts: (agent, shop) => ({ main: [overwrite(agent, shop, newFile(CART))] }),
    verify({ main }, shop) {
      assert.match(main.results[0], /permission/);
      assert.deepEqual(changed(shop), []);
    },
  },
  {
    title: 'has its subagents told apart',
    appliesTo: (agent) => agent.subagent !== undefined,
    scripts: (agent, shop) => ({
      main: [
        agent.shell('remit claim cart-model'),
        agent.subagent(promptFor('claiming')),
        agent.subagent(promptFor('inheriting')),
        overwrite(agent, shop, 'src/cart/parent.js'),
      ],
      claiming: [
        agent.shell('remit claim checkout-api'),
        overwrite(agent, shop, newFile(CHECKOUT)),
        overwrite(agent, shop, 'src/cart/refused.js'),
        agent.shell('remit pause'),
      ],
      inheriting: [overwrite(agent, shop, newFile(CART)), overwrite(agent, shop, 'src/checkout/refused.js')],
    }),
    verify({ claiming }, shop) {
      assert.deepEqual(changed(shop), [newFile(CART), 'src/cart/parent.js', newFile(CHECKOUT)]);
      assert.match(claiming.results.at(-1), /checkout-api/);
    },
  },
];
