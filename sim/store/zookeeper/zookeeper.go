// Package zookeeper keeps positions in ZooKeeper, laid out as Kafka 0.8 does.
package zookeeper

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync/atomic"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

var form = remote.Form{
	Schemes: []string{"zookeeper"},
	Port:    "2181",
	Several: true,
	Usage:   "zookeeper://HOST[:PORT][,HOST[:PORT]...][/CHROOT]",
}

const sessionTimeout = 30 * time.Second

// Connect connects to zookeeper://HOST:PORT,HOST:PORT/CHROOT. The chroot must
// exist. Its stores hold positions only: they are not of type store.Database.
func Connect(ctx context.Context, url string) (store.Server, error) {
	u, err := form.Parse(url)
	if err != nil {
		return nil, err
	}
	if u.User != nil {
		return nil, form.Invalid("a ZooKeeper store takes no user or password")
	}
	b := &backend{chroot: path.Join("/", u.Path)}
	if b.conn, _, err = zk.Connect(u.Hosts, sessionTimeout, zk.WithLogger(b), zk.WithLogInfo(false)); err != nil {
		return nil, fmt.Errorf("%v: cannot connect: %w", u, err)
	}
	return remote.Connect(ctx, b, u.String(), "")
}

type backend struct {
	conn    *zk.Conn
	chroot  string
	lastLog atomic.Value // a string
}

// Printf takes the driver's log, the only place where it says why it could not connect.
func (b *backend) Printf(format string, args ...any) { b.lastLog.Store(fmt.Sprintf(format, args...)) }

func (b *backend) Ping(ctx context.Context) error {
	defer context.AfterFunc(ctx, b.conn.Close)() // the driver takes no context
	exists, _, err := b.conn.Exists(b.chroot)
	if cause, logged := b.lastLog.Load().(string); err != nil && logged {
		return errors.New(cause)
	}
	if err == nil && !exists {
		return fmt.Errorf("the chroot %s does not exist", b.chroot)
	}
	return err
}

func (b *backend) Open(context.Context) (store.Store, error) {
	return &tree{conn: b.conn, root: path.Join(b.chroot, remote.NewPrefix())}, nil
}

func (b *backend) Close() error {
	b.conn.Close()
	return nil
}
