package stanza

import "strings"

// tag is one <…> of a line. Its attributes are the last ones in the scanner's list.
type tag struct {
	name       string
	closes     bool // </name>
	empty      bool // <name />
	attributes int
	length     int
}

// parseTag reads the tag at the start of text, and appends its attributes to list.
func parseTag(text string, list []attribute) (t tag, _ []attribute, ok bool) {
	rest, closes := strings.CutPrefix(text[1:], "/")
	t = tag{closes: closes}
	t.name, rest = cutName(rest)
	before := len(list)
	for t.name != "" {
		rest = skipSpace(rest)
		if ending := endingOf(rest); ending != "" {
			t.empty = ending == "/>"
			t.attributes = len(list) - before
			t.length = len(text) - len(rest) + len(ending)
			return t, list, true
		}
		at := len(text) - len(rest)
		name, value, after, found := cutAttribute(rest)
		if !found || closes {
			break
		}
		equals := at + len(name)
		list = append(list, attribute{int32(at), int32(equals), int32(equals + len(`="`) + len(value))})
		rest = after
	}
	return t, list[:before], false
}

func endingOf(text string) string {
	switch {
	case strings.HasPrefix(text, ">"):
		return ">"
	case strings.HasPrefix(text, "/>"):
		return "/>"
	}
	return ""
}

func cutAttribute(text string) (name, value, rest string, found bool) {
	name, rest = cutName(text)
	if name == "" || !startsValue(rest) {
		return "", "", "", false
	}
	quote, value := rest[1], rest[2:]
	holdsText := strings.HasSuffix(name, "name") || strings.HasSuffix(name, "Name")
	for end := 0; ; end++ {
		next := strings.IndexByte(value[end:], quote)
		if next < 0 {
			return "", "", "", false
		}
		end += next
		rest = skipSpace(value[end+1:])
		if !holdsText || followsValue(rest) {
			return name, value[:end], rest, true
		}
	}
}

// followsValue tells a value's last quote from one inside it. Old VMs did not escape those in a thread's name.
func followsValue(text string) bool {
	name, rest := cutName(text)
	if name == "" {
		return endingOf(text) != ""
	}
	return startsValue(rest)
}

func startsValue(text string) bool {
	return strings.HasPrefix(text, `="`) || strings.HasPrefix(text, `='`)
}

func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && isNameByte[text[end]] {
		end++
	}
	return text[:end], text[end:]
}

var isNameByte = func() (is [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_:" {
		is[c] = true
	}
	return is
}()

// skipSpace takes control characters for space too, such as DOS's end-of-file mark.
func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// asideLength is the length of the XML declaration or the comment at the start of text, or 0.
func asideLength(text string) int {
	var ending string
	switch {
	case strings.HasPrefix(text, "<?xml"):
		ending = "?>"
	case strings.HasPrefix(text, "<!--"):
		ending = "-->"
	default:
		return 0
	}
	if at := strings.Index(text, ending); at >= 0 {
		return at + len(ending)
	}
	return 0
}
