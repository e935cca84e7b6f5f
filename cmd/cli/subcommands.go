package cli

import "slices"

// subcommands lists every verb, in the order of the help text.
func subcommands() []subcommand {
	return slices.Concat(
		listingCommands(),
		[]subcommand{readCommand(), fitCommand(), tuneCommand()},
		experimentCommands(),
		[]subcommand{corpusCommand(), damageCommand(), replayCommand(), validateCommand(), findCommand()},
		teachingCommands(),
		[]subcommand{lessonsCommand(), versionCommand(), helpCommand()},
	)
}
