// Takes a request a line on standard input, and prints each answer and notification as a line.
const readline = require("node:readline");
const { default: Client } = require("@bacnet-js/client");

const [port, devicePort] = process.argv.slice(2).map(Number);
const client = new Client({ interface: "127.0.0.1", port, apduTimeout: 10000 });
const device = { address: `127.0.0.1:${devicePort}` };
const print = (line) => console.log(JSON.stringify(line));

client.on("iAm", (message) => print({ iAm: message.payload }));
client.on("covNotifyUnconfirmed", (message) => print({ unconfirmed: message.payload }));
client.on("covNotify", (message) => {
  client.simpleAckResponse(device, message.service, message.invokeId);
  print({ confirmed: message.payload });
});
readline
  .createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const [method, ...parameters] = JSON.parse(line);
    try {
      print({ answer: (await client[method](device, ...parameters)) ?? null });
    } catch (error) {
      print({ answer: { error: error.message } });
    }
  })
  .on("close", () => process.exit());
