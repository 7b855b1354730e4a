// Loaded before a measured program, to put its peak memory in kilobytes on standard error.
process.on('exit', () => process.stderr.write(`${process.resourceUsage().maxRSS}\n`));
