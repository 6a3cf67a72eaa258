// Preloaded into a command, this ends its output with the bytes that it held at most.
process.on('exit', () => process.stdout.write(`\n${process.resourceUsage().maxRSS * 1024}`));
