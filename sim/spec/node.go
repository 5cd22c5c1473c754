package spec

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// A node is a YAML value with its aliases and merge keys resolved. A scalar
// keeps its text: the field that receives it decides what it means.
type node struct {
	position
	shape  shape
	text   string
	quoted bool
	items  []*node
	pairs  []pair
	// size is about the bytes that it takes with its aliases written out.
	size int
}

type pair struct{ key, value *node }

type shape int

const (
	null shape = iota
	scalar
	list
	mapping
)

func (n *node) get(key string) (pair, bool) {
	for _, p := range n.pairs {
		if p.key.text == key {
			return p, true
		}
	}
	return pair{}, false
}

// String describes the node in an error.
func (n *node) String() string {
	return [...]string{null: "empty", scalar: fmt.Sprintf("%.60q", n.text), list: "a list", mapping: "a mapping"}[n.shape]
}

// A builder turns the parser's tree into nodes.
type builder struct {
	*Origin
	unmask  func(string) string
	anchors map[string]*node
}

func (b *builder) build(from ast.Node) (*node, error) {
	if from == nil {
		return &node{size: 1}, nil
	}
	n := &node{position: positionOf(from.GetToken()), shape: scalar}
	switch from := from.(type) {
	case *ast.AnchorNode:
		value, err := b.build(from.Value)
		b.anchors[nameOf(from.Name)] = value
		return value, err
	case *ast.AliasNode:
		if value := b.anchors[nameOf(from.Value)]; value != nil {
			return value, nil
		}
		return nil, b.errorf(n.position, "this alias has no anchor above it; define one with &, or put quotes around text that starts with *")
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			return nil, b.errorf(n.position, "YAML tags are not supported; put quotes around text that starts with !")
		}
		return b.build(from.Value)
	case *ast.MappingKeyNode:
		return b.build(from.Value)
	case *ast.MappingValueNode:
		return n, b.fillMapping(n, []*ast.MappingValueNode{from})
	case *ast.MappingNode:
		if !from.IsFlowStyle && len(from.Values) > 0 {
			n.position = positionOf(from.Values[0].Key.GetToken())
		}
		return n, b.fillMapping(n, from.Values)
	case *ast.SequenceNode:
		return n, b.fillList(n, from.Values)
	case *ast.NullNode:
		n.shape = null
		if from.Token.Type != token.ImplicitNullType {
			n.text = from.Token.Value
		}
	case *ast.LiteralNode:
		n.text, n.quoted = from.Value.Value, true
	default:
		t := from.GetToken()
		n.text, n.quoted = t.Value, t.Type == token.DoubleQuoteType || t.Type == token.SingleQuoteType
	}
	n.text = b.unmask(n.text)
	n.size = len(n.text) + 1
	return n, nil
}

func nameOf(n ast.Node) string {
	if n == nil {
		return ""
	}
	return n.GetToken().Value
}

// part builds a key or value of parent.
func (b *builder) part(parent *node, from ast.Node) (*node, error) {
	n, err := b.build(from)
	if err != nil {
		return nil, err
	}
	parent.size += n.size + 1
	if parent.size > maxExpandedSize {
		return nil, b.errorf(parent.position, "aliases expand to more than the limit of %d MiB; use fewer", maxExpandedSize>>20)
	}
	return n, nil
}

func (b *builder) fillList(n *node, values []ast.Node) error {
	n.shape = list
	for _, value := range values {
		item, err := b.part(n, value)
		if err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	return nil
}

func (b *builder) fillMapping(n *node, entries []*ast.MappingValueNode) error {
	n.shape = mapping
	seen := map[string]*node{}
	var merged []*node
	for _, entry := range entries {
		key, err := b.part(n, entry.Key)
		if err != nil {
			return err
		}
		value, err := b.part(n, entry.Value)
		switch {
		case err != nil:
			return err
		case entry.Key.IsMergeKey() && value.shape == list:
			merged = append(merged, value.items...)
		case entry.Key.IsMergeKey():
			merged = append(merged, value)
		case key.shape > scalar:
			return b.errorf(key.position, "a key cannot be %v; write name: value", key)
		case seen[key.text] != nil:
			return b.errorf(key.position, "%.60q is already on line %d; remove one of the two", hideValue(key.text), seen[key.text].line)
		default:
			seen[key.text] = key
			n.pairs = append(n.pairs, pair{key, value})
		}
	}
	for _, source := range merged {
		if source.shape != mapping {
			return b.errorf(n.position, "<< merges only mappings; write <<: *name, with the anchor &name on a mapping")
		}
		for _, p := range source.pairs {
			if seen[p.key.text] == nil {
				seen[p.key.text] = p.key
				n.pairs = append(n.pairs, p)
			}
		}
	}
	return nil
}
