package check

func explain(r *replay, f *fates) []Cause { return nil }
