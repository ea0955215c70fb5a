// Drives "compendium mcp" with the official TypeScript client, which checks each
// reply against the tool's output schema. Usage: node client.js COMMAND ARGS…
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const uncalled = new Set((await client.listTools()).tools.map((tool) => tool.name));
async function call(name, input) {
  uncalled.delete(name);
  const reply = await client.callTool({ name, arguments: input });
  assert.ok(!reply.isError, JSON.stringify(reply));
  return reply.structuredContent;
}

const { hits } = await call("search_concepts", { query: "refund", types: ["Policy"] });
assert.deepEqual([hits[0].id, hits[0].trust, hits[0].stale], ["refunds", "human-reviewed", true]);
assert.match((await call("read_concept", { id: hits[0].id })).text, /14 days/);
assert.equal((await call("list_links", { id: "refunds" })).out[0].target, "orders");
assert.match((await call("read_index", {})).text, /\[Refunds\]/);
assert.equal((await call("ask", { question: "How many days for a refund?" })).citations[0].id, "refunds");
assert.ok((await client.callTool({ name: "read_concept", arguments: { id: "../secret" } })).isError);
assert.deepEqual([...uncalled], []);

await client.close();
console.log("called every tool");
