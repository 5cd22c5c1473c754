package report

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/offsetlab/offsetlab/sim/harness"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a check for a CI system: a test case for each trial, and one for the promise.
func JUnit(w io.Writer, r *harness.Result) error {
	suite := junitSuite{Name: r.Consumer}
	for _, k := range r.Cases {
		c := junitCase{Name: k.Name, Seconds: float64(k.Took.Milliseconds()) / 1000}
		if len(k.Breaches) > 0 {
			lines := []string{"with " + k.Faults}
			for _, cause := range k.Breaches {
				lines = append(lines, cause.Text)
			}
			c.Failure = &junitMessage{k.Breaches[0].Text, k.Breaches[0].Mechanism, strings.Join(lines, "\n")}
		} else if k.Skipped != "" {
			c.Skipped = &junitMessage{Message: k.Skipped}
		}
		suite.Cases = append(suite.Cases, c)
	}
	promise := junitCase{Name: string(r.Promise)}
	if !r.Kept() {
		promise.Failure = &junitMessage{Message: r.Headline(), Text: r.Report(nil)}
	}
	suite.Cases = append(suite.Cases, promise)
	return suite.write(w)
}

// JUnitError writes a check that came to no verdict.
func JUnitError(w io.Writer, consumer string, failure error) error {
	first, _, _ := strings.Cut(failure.Error(), "\n")
	return junitSuite{Name: consumer, Cases: []junitCase{{Name: "set-up", Error: &junitMessage{Message: first, Text: failure.Error()}}}}.write(w)
}

func (s junitSuite) write(w io.Writer) error {
	s.Tests = len(s.Cases)
	for i, c := range s.Cases {
		s.Cases[i].Class = "offsetlab." + s.Name
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: s}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
