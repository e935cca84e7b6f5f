package cli

// experimentCommands lists the subcommands that make many runs to answer one question.
func experimentCommands() []subcommand {
	return []subcommand{}
}

// experimentOutputs lists the measurements that a single run can add to its results.
func experimentOutputs() []runOutput {
	return []runOutput{}
}
