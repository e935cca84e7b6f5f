package jvmopt

import (
	"regexp"
	"slices"
	"strings"
)

// xlogPattern takes HotSpot's -Xlog:SELECTORS:OUTPUT:… apart. An output may be quoted, or start with a drive letter.
var xlogPattern = regexp.MustCompile(`^-Xlog(?::([^:]*)(?::(?:file=)?(?:"([^"]*)"|((?:[A-Za-z]:[\\/])?[^:]*)))?(?::.*)?)?$`)

// xlogTokens turns HotSpot's tokens in a file's name into OpenJ9's.
var xlogTokens = strings.NewReplacer("%p", "%pid", "%t", "%Y-%m-%d_%H-%M-%S")

// translateXlog returns the option that the VM takes an -Xlog for. That is "" if it turns the log
// off. It reports false for an item that says nothing about the collector's log.
//
// Upstream: parseXlogForCompatibility.
func translateXlog(item string) (meant string, concernsGC bool) {
	parts := xlogPattern.FindStringSubmatch(item)
	if parts == nil {
		return "", false
	}
	on, concernsGC := selectsGC(strings.ToLower(parts[1]))
	output := parts[2] + parts[3]
	switch {
	case !on:
		return "", concernsGC
	case slices.Contains([]string{"", "stderr", "stdout"}, strings.ToLower(output)):
		return "-verbose:gc", true
	default:
		return "-Xverbosegclog:" + xlogTokens.Replace(output), true
	}
}

// selectsGC reads a list such as "gc*=info,safepoint". The last selector that covers the collector decides.
func selectsGC(selectors string) (on, covered bool) {
	for selector := range strings.SplitSeq(selectors, ",") {
		tags, level, _ := strings.Cut(selector, "=")
		for tag := range strings.SplitSeq(tags, "+") {
			if slices.Contains([]string{"", "all", "gc", "gc*", "disable"}, tag) {
				covered = true
				on = tag != "disable" && !slices.Contains([]string{"off", "warning", "error"}, level)
			}
		}
	}
	return on, covered
}

func isXlog(item string) bool { return xlogPattern.MatchString(item) }
