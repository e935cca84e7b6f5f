package cli

// consumerCommands lists the subcommands for authors of log parsers and hook listeners.
func consumerCommands() []subcommand {
	return []subcommand{corpusCommand(), damageCommand(), replayCommand(), validateCommand(), findCommand()}
}
