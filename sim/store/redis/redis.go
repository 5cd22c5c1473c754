// Package redis keeps positions and output in Redis.
package redis

import (
	"cmp"
	"context"
	"crypto/tls"
	"strconv"

	driver "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

var form = remote.Form{
	Schemes: []string{"redis", "rediss"},
	Port:    "6379",
	Usage:   "redis://[[USER]:PASSWORD@]HOST[:PORT][/NUMBER], or rediss:// for TLS",
}

// Connect connects to redis://USER:PASSWORD@HOST:PORT/NUMBER, or with TLS to
// rediss://. Its stores are of type store.Database.
//
// It turns off the log of go-redis, which has only one for the whole process.
func Connect(ctx context.Context, url string) (store.Server, error) {
	u, err := form.Parse(url)
	if err != nil {
		return nil, err
	}
	number, err := strconv.ParseUint(cmp.Or(u.Path, "0"), 10, 31)
	if err != nil {
		return nil, form.Invalid("the database is not a number")
	}
	options := &driver.Options{
		Addr:     u.Hosts[0],
		Username: u.User.Username(),
		Password: u.Password(),
		DB:       int(number),
		// A transaction whose reply was lost may have been applied.
		MaxRetries:               -1,
		DialerRetries:            1,
		DialTimeout:              remote.ConnectTimeout,
		ReadTimeout:              remote.ReplyTimeout,
		PoolTimeout:              remote.ReplyTimeout,
		ContextTimeoutEnabled:    true,
		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	if _, given := u.User.Password(); !given { // redis-cli reads redis://PASSWORD@HOST
		options.Username, options.Password = "", options.Username
	}
	if u.Scheme == "rediss" {
		options.TLSConfig = &tls.Config{}
	}
	logging.Disable()
	return remote.Connect(ctx, backend{driver.NewClient(options)}, u.String(), options.Password)
}

type backend struct{ client *driver.Client }

func (b backend) Ping(ctx context.Context) error { return b.client.Ping(ctx).Err() }

func (b backend) Open(context.Context) (store.Store, error) {
	prefix := remote.NewPrefix()
	return &keys{
		client:  b.client,
		offsets: prefix + ":offsets", appended: prefix + ":appended", upserted: prefix + ":upserted",
	}, nil
}

func (b backend) Close() error { return b.client.Close() }
