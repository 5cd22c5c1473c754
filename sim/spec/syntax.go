package spec

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// parse reads the text as one YAML document.
func (o *Origin) parse() (*node, error) {
	if i := strings.IndexFunc(o.text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }); i >= 0 {
		lineStart := strings.LastIndexByte(o.text[:i], '\n') + 1
		at := position{strings.Count(o.text[:i], "\n") + 1, utf8.RuneCountInString(o.text[lineStart:i]) + 1}
		e := o.errorf(at, "the file holds the control character %U; save it as plain UTF-8 text", o.text[i])
		e.Excerpt = ""
		return nil, e
	}
	if strings.Count(o.text, "<") > maxLessThans {
		return nil, o.errorf(position{}, "the file has more than the limit of %d < signs; check that it is YAML, not HTML", maxLessThans)
	}
	text, unmask := maskBounds(o.text)
	tokens, err := o.content(lexer.Tokenize(text))
	if err != nil {
		return nil, err
	}
	if err := o.checkNesting(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, o.syntaxError(err)
	}
	if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return nil, o.errorf(position{1, 1}, "the file is empty; start with %s and %s", exampleTopics, exampleTraffic)
	}
	b := builder{Origin: o, unmask: unmask, anchors: map[string]*node{}}
	return b.build(file.Docs[0].Body)
}

// YAML gives > and ! a meaning at the start of a value, which people do not
// intend in "lost: >0". While the text is parsed, noncharacters stand in for them.
var (
	bareBound = regexp.MustCompile(`\b(` + strings.Join(CountNames(), "|") + `): +(>=?|!=) *[0-9]`)
	standIn   = regexp.MustCompile(`(?i)\\u0*fdd[01]|[\x{fdd0}\x{fdd1}]`)
	masker    = strings.NewReplacer(">", "\ufdd0", "!", "\ufdd1")
	unmasker  = strings.NewReplacer("\ufdd0", ">", "\ufdd1", "!")
)

func maskBounds(text string) (masked string, unmask func(string) string) {
	if standIn.MatchString(text) {
		return text, strings.Clone
	}
	return bareBound.ReplaceAllStringFunc(text, masker.Replace), unmasker.Replace
}

func positionOf(t *token.Token) position {
	if t == nil || t.Position == nil {
		return position{1, 1}
	}
	return position{t.Position.Line, t.Position.Column}
}

// content drops comments, directives and the markers around the only document.
func (o *Origin) content(tokens token.Tokens) (token.Tokens, error) {
	var kept token.Tokens
	var end *token.Token
	directiveLine := -1
	for _, t := range tokens {
		switch {
		case t.Type == token.DirectiveType && len(kept) == 0:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			if len(kept) > 0 {
				end = t
			}
		case end != nil:
			return nil, o.errorf(positionOf(end), "the file holds several YAML documents; give each scenario a file of its own")
		default:
			kept = append(kept, t)
		}
	}
	return kept, nil
}

// checkNesting refuses the shapes on which the parser's time or memory grows
// faster than the file: deep nesting, long paths of keys, and huge collections.
func (o *Origin) checkNesting(tokens token.Tokens) error {
	// A level in brackets has column 0. outer and key are lengths of keys.
	type level struct{ column, keys, outer, key int }
	stack, brackets := []level{{}}, 0
	top := func() *level { return &stack[len(stack)-1] }
	push := func(column int) { stack = append(stack, level{column: column, outer: top().outer + top().key}) }
	unwind := func(column int) {
		for top().column > column {
			stack = stack[:len(stack)-1]
		}
	}
	indent := func(t *token.Token) {
		column := max(t.Position.Column, 1)
		unwind(column)
		if top().column < column {
			push(column)
		}
	}
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			push(0)
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			if brackets > 0 {
				unwind(0)
				stack, brackets = stack[:len(stack)-1], brackets-1
			}
		case token.SequenceEntryType:
			indent(t)
		case token.MappingKeyType:
			indent(t)
			top().keys++
		case token.MappingValueType:
			t = tokens[max(i-1, 0)]
			if brackets == 0 {
				indent(t)
			}
			top().keys++
			top().key = len(t.Value)
		}
		switch {
		case len(stack)-1 > maxDepth:
			return o.errorf(positionOf(t), "the nesting is deeper than the limit of %d levels; look for a missing bracket", maxDepth)
		case i >= maxTokens:
			return o.errorf(positionOf(t), "the file has more than the limit of %d keys, values and punctuation marks; use fewer entries", maxTokens)
		case top().keys > maxKeys:
			return o.errorf(positionOf(t), "a mapping has more than the limit of %d keys; use fewer", maxKeys)
		case top().outer+top().key > maxKeyLength:
			return o.errorf(positionOf(t), "a key is longer than the limit of %d bytes; shorten it", maxKeyLength)
		}
	}
	return nil
}

func (o *Origin) syntaxError(err error) error {
	at, message := position{1, 1}, "it cannot be parsed"
	if e, ok := errors.AsType[yaml.Error](err); ok {
		at = positionOf(e.GetToken())
		// Some messages end in a quotation, which may hold a secret.
		message, _, _ = strings.Cut(e.GetMessage(), `: "`)
	}
	advice := "check the indentation, and put quotes around text that holds a colon, a bracket or #"
	switch has := func(s string) bool { return strings.Contains(message, s) }; {
	case has("\t"), has("tab "):
		message, advice = "it has a tab here", "use spaces"
	case has("quote"), has("escape"):
		advice = `close the quotes, and write a backslash between double quotes as \\`
	case has("']'"), has("'}'"), has("flow"):
		advice = `look for a missing comma or bracket, and put quotes around a value such as "local[2]"`
	}
	return o.errorf(at, "this is not valid YAML: %s; %s", strings.Map(printable, message), advice)
}
