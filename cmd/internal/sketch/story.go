package sketch

import (
	"fmt"
	"slices"
	"strings"
)

// names leaves out null.
func names(objects []*object) []string {
	all := []string{}
	for _, o := range objects {
		if o != nil {
			all = append(all, o.name)
		}
	}
	return all
}

// joined writes "A", "A and B", or "A, B and C".
func joined(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func listed(objects []*object) string { return joined(slices.Sorted(slices.Values(names(objects)))) }

// verb is the form that agrees with the objects.
func verb(objects []*object, one, several string) string {
	if len(objects) == 1 {
		return one
	}
	return several
}

// does is the objects with their verb, as in "A and B turn".
func does(objects []*object, one, several string) string {
	return listed(objects) + " " + verb(objects, one, several)
}

func markSentence(finder string, found []*object) string {
	if finder == byRoot && len(found) > 1 {
		return fmt.Sprintf("Roots point at %s, so they are marked and turn grey.", listed(found))
	}
	return fmt.Sprintf("%s points at %s, so %s grey.", finder, listed(found), verb(found, "it is marked and turns", "they are marked and turn"))
}

// byRoot stands in a sentence where the name of the object that held the pointer would.
const byRoot = "A root"

func scanSentence(o *object, found []*object, again, isCopy bool) string {
	result := "it points at nothing white"
	if len(found) > 0 {
		result = fmt.Sprintf("it points at %s, which %s grey", listed(found), verb(found, "turns", "turn"))
	}
	switch {
	case again:
		return fmt.Sprintf("%s is scanned again: %s.", o, result)
	case isCopy && len(found) == 0:
		return fmt.Sprintf("The scan of %s is done: its pointers are all up to date. %[1]s turns black.", o)
	}
	return fmt.Sprintf("%s is scanned: %s. %[1]s turns black.", o, result)
}

func (s *scene) copySentence(finder string, o *object) string {
	fate := "is copied to " + s.collector.space(s.areaOf(o))
	switch {
	case s.collector.ages && o.books.old:
		fate = "is copied, and is old enough to go to tenure"
	case s.collector.ages:
		fate += fmt.Sprintf(" at age %d", o.books.number)
	case s.collector.Usual.spares != nil:
		fate = "is copied to a " + s.collector.space(s.areaOf(o))
	}
	return fmt.Sprintf("%s points at %s, which %s. It turns grey, and leaves a forwarding pointer behind.", finder, o, fate)
}

func sweepSentence(white []*object) string {
	if len(white) == 0 {
		return "Marking is over. Nothing is white, so the sweep will free nothing."
	}
	return fmt.Sprintf("Marking is over. %s still white, and the sweep takes white for garbage.", does(white, "is", "are"))
}

func freedSentence(o *object) string {
	if o.state == Condemned {
		return o.name + " is freed."
	}
	return o.name + " was never reached, so its memory is freed."
}

func endSentence(collection int, freed, garbage []*object, whyKept string) string {
	sentence := fmt.Sprintf("Collection %d is over. It freed nothing.", collection)
	if len(freed) > 0 {
		sentence = fmt.Sprintf("Collection %d is over. It freed %s.", collection, listed(freed))
	}
	if len(garbage) > 0 {
		sentence += fmt.Sprintf(" %s unreachable, but still there. %s", does(garbage, "is", "are"), whyKept)
	}
	return sentence
}

// storeSentence tells of a store. Taxed says that its allocation paid for the steps before it.
func storeSentence(s Store, target *object, taxed bool) string {
	sentence := fmt.Sprintf("The program stores %v.", s)
	if s.New && taxed {
		sentence += " The allocation paid for the collector's work just before."
	}
	if s.New && target.state != Idle && target.state != Spared {
		sentence += fmt.Sprintf(" %s starts %s.", target, target.state)
	}
	return sentence
}

// barrierSentence tells what a store has changed.
func barrierSentence(changes []change) string {
	switch c := changes[0]; {
	case c.object.books.remembered != c.before.remembered:
		return fmt.Sprintf("An old object now points at a young one, so the barrier puts %s in the remembered set.", c.object)
	case c.object.books.onDirty != c.before.onDirty:
		return fmt.Sprintf("The barrier dirties %s's card, so that the collector will look at %[1]s again.", c.object)
	}
	return "So " + countClauses(changes) + "."
}

func countClauses(changes []change) string {
	var clauses []string
	for _, c := range changes {
		direction := "rises"
		if c.object.books.number < c.before.number {
			direction = "falls"
		}
		clauses = append(clauses, fmt.Sprintf("%s's count %s to %d", c.object, direction, c.object.books.number))
	}
	return joined(clauses)
}

// bookSentence tells what the collector has changed in its own books.
func bookSentence(changes []change) string {
	var sentences []string
	for _, c := range changes {
		switch o := c.object; {
		case o.books.remembered && !c.before.remembered:
			sentences = append(sentences, o.name+" is old now and points at a young object, so it joins the remembered set.")
		case !o.books.remembered && c.before.remembered:
			sentences = append(sentences, o.name+" no longer points at a young object, so it leaves the remembered set.")
		case o.books.onDirty != c.before.onDirty:
			sentences = append(sentences, cardSentence(o))
		default:
			return "The roots stop counting again: " + countClauses(changes) + "."
		}
	}
	return strings.Join(sentences, " ")
}

func cardSentence(o *object) string {
	if o.books.onDirty {
		return fmt.Sprintf("The collector dirties %s's card, to come back to it.", o)
	}
	return fmt.Sprintf("The collector finds %s's card dirty, and cleans it.", o)
}
