package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
)

const secret = "open-sesame"

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// selfSigned returns files that serve as authority, server and client, and the configuration of both ends.
func selfSigned(t *testing.T) (certFile, keyFile string, config *tls.Config) {
	public, private, keyErr := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, marshalErr := x509.MarshalPKCS8PrivateKey(private)
	must(t, keyErr, certErr, marshalErr)
	certPEM, keyPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	must(t, err)
	pool := x509.NewCertPool()
	pool.AddCert(pair.Leaf)
	return fileOf(t, string(certPEM)), fileOf(t, string(keyPEM)),
		&tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: pool, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert}
}

// invoke returns all that a command prints, which must not hold the password.
func invoke(t *testing.T, args string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(strings.Fields(args))
	err := root.ExecuteContext(t.Context())
	if all := fmt.Sprint(out.String(), err); strings.Contains(all, secret) {
		t.Errorf("the password is in:\n%s", all)
	}
	return out.String(), err
}

func TestSecuredCluster(t *testing.T) {
	cert, key, config := selfSigned(t)
	fake, err := kfake.NewCluster(kfake.TLS(config), kfake.EnableSASL(), kfake.SeedTopics(1, "orders", "offsetlab-theirs"),
		kfake.Superuser("PLAIN", "ann", secret), kfake.Superuser("SCRAM-SHA-256", "ann", secret), kfake.Superuser("SCRAM-SHA-512", "ann", secret))
	must(t, err)
	defer fake.Close()
	t.Setenv(passwordVariable, secret)
	brokers, trust := " --brokers "+fake.ListenAddrs()[0], " --tls-ca "+cert
	identity := " --tls-cert " + cert + " --tls-key " + key
	login := brokers + trust + identity + " --sasl-user ann --sasl "
	const run = "run kill-after-output --consumer direct-manual --virtual-clock"

	for args, want := range map[string]string{
		run + login + "plain":                "duplicates",
		run + login + "SCRAM-SHA-256 --json": `"world": "a real cluster`,
		run + login + "plain --sasl-password-file " + fileOf(t, "\ufeff"+secret+"\r\n"):                                                "Run on a real cluster",
		"bench --json --workload throughput --consumer direct-auto --records 99 --interval 20ms --repeats 1" + login + "scram-sha-512": `"broker": "remote"`,
	} {
		if out, err := invoke(t, args); err != nil || !strings.Contains(out, want) {
			t.Errorf("%s: got the error %v after:\n%s", args, err, out)
		}
	}
	for args, want := range map[string]string{
		run + login + "plain --sasl-password-file " + fileOf(t, secret+"!"): "password",
		run + login + "plain --sasl-password-file " + secret:                "--sasl-password-file: ",
		run + login + "gssapi":                                         "--sasl takes plain",
		run + brokers:                                                  "TLS",
		run + brokers + identity:                                       "certificate",
		run + brokers + trust + identity:                               "SASL",
		run + brokers + " --tls-ca " + key:                             "holds no PEM certificate",
		run + brokers + " --brokers-prefix a/b":                        "a prefix is",
		run + " --brokers ann:" + secret + "@" + fake.ListenAddrs()[0]: "host:port",
		run + " --brokers=":                                            "--brokers is empty",
		"run cut-network" + brokers:                                    "the fault cut-network needs the embedded cluster",
	} {
		if _, err := invoke(t, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want one with %q", args, err, want)
		}
	}

	admin, err := kadm.NewOptClient(kgo.SeedBrokers(fake.ListenAddrs()...), kgo.DialTLSConfig(config), kgo.SASL(plain.Auth{User: "ann", Pass: secret}.AsMechanism()))
	must(t, err)
	defer admin.Close()
	topics, topicsErr := admin.ListTopics(t.Context())
	groups, groupsErr := admin.ListGroups(t.Context())
	must(t, topicsErr, groupsErr)
	if diff := cmp.Diff([]string{"offsetlab-theirs", "orders"}, append(topics.Names(), groups.Groups()...)); diff != "" {
		t.Errorf("the cluster's topics and groups (-before +after):\n%s", diff)
	}
	if end := fake.PartitionInfo("orders", 0).HighWatermark; end != 0 {
		t.Errorf("a topic of the same name as the scenario's got %d records", end)
	}
}

func TestBrokerThatNeverAnswers(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	address := silent.Addr().String()
	out, err := invoke(t, "run no-fault --brokers-timeout 100ms --brokers "+address)
	if want := "cannot reach Kafka at " + address + ": no answer in 100ms"; out != "" || fmt.Sprint(err) != want {
		t.Errorf("got the error %v after:\n%s", err, out)
	}
}
