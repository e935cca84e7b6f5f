// Package repotest holds the checks of the whole repository: its layers, its docs' links, and the two
// promises that programs keep working and that stored files keep opening.
package repotest
