// Package storeurl connects to whichever store a URL names. It imports every
// driver; a program that needs one kind of store imports that package instead.
package storeurl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/mysql"
	"github.com/offsetlab/offsetlab/sim/store/redis"
	"github.com/offsetlab/offsetlab/sim/store/sqlite"
	"github.com/offsetlab/offsetlab/sim/store/zookeeper"
)

var schemes = map[string]struct {
	connect func(context.Context, string) (store.Server, error)
	example string
}{
	"mysql":     {mysql.Connect, "mysql://USER:PASSWORD@HOST/DATABASE"},
	"redis":     {redis.Connect, "redis://HOST"},
	"rediss":    {redis.Connect, "rediss://HOST"},
	"sqlite":    {sqlite.Connect, "sqlite:FILE"},
	"zookeeper": {zookeeper.Connect, "zookeeper://HOST"},
}

// otherNames are what other tools call the same servers.
var otherNames = map[string]string{"mariadb": "mysql", "jdbc": "mysql", "valkey": "redis", "file": "sqlite", "zk": "zookeeper"}

// Connect connects to sqlite:FILE or to a mysql://, redis://, rediss:// or
// zookeeper:// URL. No error holds the URL's password.
func Connect(ctx context.Context, url string) (store.Server, error) {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(url)), ":")
	if scheme, known := schemes[name]; known {
		return scheme.connect(ctx, url)
	}
	// The text is not quoted: without a scheme, it may start with a password.
	names := slices.Sorted(maps.Keys(schemes))
	meant, found := otherNames[name]
	if !found {
		meant, found = spec.Closest(name, names)
	}
	if found {
		return nil, fmt.Errorf("unknown kind of store; did you mean %s?", schemes[meant].example)
	}
	var examples []string
	for _, name := range names {
		examples = append(examples, schemes[name].example)
	}
	return nil, fmt.Errorf("unknown kind of store; write one of %s", strings.Join(examples, ", "))
}
