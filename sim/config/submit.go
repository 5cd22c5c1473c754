package config

import (
	"fmt"
	"regexp"
	"strings"
)

// submitOptions are the options of spark-submit that stand for a setting.
var submitOptions = map[string]string{
	"--master": "spark.master", "--num-executors": "spark.executor.instances", "--executor-cores": "spark.executor.cores",
}

var (
	// submitLine is a line that only a command has.
	submitLine = regexp.MustCompile(`(?m)^[^#\n]*(?:spark\d*-submit["']?(?:[ \t]+[-\\$]|$)|(?:^|[\s"'(])--(?:conf|master)[\s=])`)
	// settingLine is a property written among the lines of a command.
	settingLine = regexp.MustCompile(`^\s*[a-zA-Z]\w*(?:\.\w+)*(?:\.\w+\s|\s*[=:])`)
	// A backquoted command is no word, since scripts use it for comments between options.
	shellWord     = regexp.MustCompile("#.*|`[^`]*`?|(?:\"(?:\\\\.|[^\"\\\\])*\"|'[^']*'|\\\\.|[^\\s\"'`\\\\;()])+")
	shellVariable = regexp.MustCompile(`\$\{\w+\}|\$\w+`)
	shellName     = regexp.MustCompile(`^[a-zA-Z_]\w*$`)
	shellQuotes   = strings.NewReplacer(`"`, "", `'`, "", `\`, "")
)

// A script collects the settings in a spark-submit command, or in a shell
// script around one. Nothing is run, so every branch counts.
type script struct {
	settings []assignment
	notes    []string
	// variables holds "$", which is no known value, for one that is given two.
	variables map[string]string
	option    string // the word before
}

func readScript(path, text string, known []Key) ([]assignment, []string) {
	s := script{variables: map[string]string{}}
	for i, line := range strings.Split(text, "\n") {
		if settingLine.MatchString(line) && !submitLine.MatchString(line) && !strings.HasPrefix(s.option, "--") {
			if a := readProperty(i+1, strings.TrimSpace(line)); matters(a.key, known) || strings.Contains(a.key, ".") {
				a.value = strings.TrimSpace(strings.TrimSuffix(a.value, `\`))
				s.settings = append(s.settings, a)
			}
		}
		s.read(path, i+1, line)
	}
	return s.settings, s.notes
}

func (s *script) read(path string, number int, line string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if word[0] == '#' || word[0] == '`' || strings.TrimSpace(word) == `\` {
			continue
		}
		word = shellQuotes.Replace(word)
		option, value := s.option, word
		name, rest, assigns := strings.Cut(word, "=")
		s.option = word
		if assigns && strings.HasPrefix(name, "--") {
			option, value, s.option = name, rest, ""
		}
		switch {
		case option == "--conf" || option == "-c":
			if key, value, ok := strings.Cut(value, "="); ok {
				s.settings = append(s.settings, assignment{number, strings.TrimSpace(key), s.expand(value)})
			}
		case submitOptions[option] != "":
			s.settings = append(s.settings, assignment{number, submitOptions[option], s.expand(value)})
		case option == "--properties-file":
			s.notes = append(s.notes, fmt.Sprintf("%s:%d: the file after --properties-file is not read; add its lines to this one", path, number))
		case strings.Contains(word, "--") && strings.ContainsAny(word, " \t"): // options kept in a string
			if assigns && !strings.Contains(name, "--") {
				word = rest
			}
			s.option = ""
			s.read(path, number, word)
		case assigns && shellName.MatchString(name):
			rest = s.expand(rest)
			if earlier, ok := s.variables[name]; ok && earlier != rest {
				rest = "$"
			}
			s.variables[name] = rest
		}
	}
}

// longestValue keeps variables that are built from each other from growing without bound.
const longestValue = 1024

// expand fills in the variables that the script has set. The others keep their $.
func (s *script) expand(text string) string {
	return strings.TrimSpace(shellVariable.ReplaceAllStringFunc(text, func(reference string) string {
		if value, ok := s.variables[strings.Trim(reference, "${}")]; ok && len(value)+len(text) <= longestValue {
			return value
		}
		return reference
	}))
}
