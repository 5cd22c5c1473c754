// Package verdict is what a grader tells the command that started it. A vendored
// workspace keeps its own grader, so fields may be added but never changed.
package verdict

// A Status says how a grading ended.
type Status string

// The statuses.
const (
	Passed Status = "passed"
	// Failed means that a trial did harm that the exercise forbids.
	Failed         Status = "failed"
	DoesNotCompile Status = "does-not-compile"
	// DoesNotRun means that the consumer panicked, hung, exited or output nothing.
	DoesNotRun Status = "does-not-run"
)

// A Verdict is the outcome of grading one exercise.
type Verdict struct {
	Exercise string `json:"exercise"`
	Status   Status `json:"status"`
	// Summary is one line, and Detail any number.
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Mechanism names the cause of a failure, and Timeline is the path of its page.
	Mechanism string `json:"mechanism,omitempty"`
	Timeline  string `json:"timeline,omitempty"`
	// Printed is the path of a file with what the consumer wrote to stdout and stderr, if anything.
	Printed string `json:"printed,omitempty"`
}
