package cli

// teachingCommands lists the subcommands that show a collector at work.
func teachingCommands() []subcommand {
	return []subcommand{}
}

// teachingOutputs lists the outputs that show and explain a single run.
func teachingOutputs() []runOutput {
	return []runOutput{}
}
