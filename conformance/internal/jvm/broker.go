package jvm

import (
	"context"
	"net"
	"strconv"
)

// A Broker is a real Kafka node on loopback. Kill stops it.
type Broker struct {
	*Process
	Address string
	Version string
}

// StartBroker returns once a broker that keeps its data in dir is serving.
func (m Module) StartBroker(ctx context.Context, dir string, flags []string) (*Broker, error) {
	ports, err := freePorts(2)
	if err != nil {
		return nil, err
	}
	process, err := m.Start(ctx, dir, flags, "Broker", dir, ports[0], ports[1])
	if err != nil {
		return nil, err
	}
	version, ok := <-process.Lines
	if !ok {
		return nil, process.Errorf("the broker did not start")
	}
	return &Broker{process, net.JoinHostPort("127.0.0.1", ports[0]), version}, nil
}

func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
