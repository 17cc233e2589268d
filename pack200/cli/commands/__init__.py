"""One module for each subcommand, the `group` that loads them, and the `options` they share."""
