package global

// spaceName is what explanations call the space that this collector manages.
type spaceName struct {
	opening, within string // at the start of a sentence, and later in one
}

// nameSpace calls it the heap, unless it shares that with a nursery.
func nameSpace(young Young) spaceName {
	if young == nil {
		return spaceName{opening: "The heap", within: "the heap"}
	}
	return spaceName{opening: "Tenure", within: "tenure"}
}
