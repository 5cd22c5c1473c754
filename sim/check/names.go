package check

import "slices"

// Count returns the count that has this name in JSON, and 0 for any other name.
func (c *Counts) Count(name string) int64 {
	switch name {
	case "produced":
		return c.Produced
	case "owed":
		return c.Owed
	case "lost":
		return c.Lost
	case "stalled":
		return c.Stalled
	case "expired":
		return c.Expired
	case "skipped":
		return c.Skipped
	case "duplicated":
		return c.Duplicated
	case "phantom":
		return c.Phantom
	case "reordered":
		return c.Reordered
	}
	return 0
}

// Kinds lists the kinds that occur among findings, in alphabetical order.
func Kinds(findings []Finding) []string {
	kinds := make([]string, len(findings))
	for i, f := range findings {
		kinds[i] = string(f.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
