package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/offsetlab/offsetlab/internal/textfile"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
)

// passwordVariable holds the SASL password. No flag does, since others can see a command line.
const passwordVariable = "OFFSETLAB_SASL_PASSWORD"

// maxCredentialMiB bounds a file of certificates or with a password.
const maxCredentialMiB = 16

// brokerFlags lead to a real cluster.
type brokerFlags struct {
	// details are the flags that mean nothing without --brokers.
	details *pflag.FlagSet

	brokers                       string
	config                        remote.Config
	tls                           bool
	ca, cert, key                 string
	mechanism, user, passwordFile string
}

func (f *brokerFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.brokers, "brokers", "", "use the real Kafka cluster at `HOST:PORT,...`, in topics and groups that are removed afterwards")
	f.details = pflag.NewFlagSet("brokers", pflag.ContinueOnError)
	f.details.StringVar(&f.config.Prefix, "brokers-prefix", remote.DefaultPrefix, "start the names of those topics and groups with `TEXT`")
	f.details.DurationVar(&f.config.Timeout, "brokers-timeout", remote.DefaultTimeout, "give up when the cluster fails to answer for so long")
	f.details.BoolVar(&f.tls, "tls", false, "connect with TLS")
	f.details.StringVar(&f.ca, "tls-ca", "", "trust the PEM certificates in `FILE` instead of the system's; implies --tls")
	f.details.StringVar(&f.cert, "tls-cert", "", "present the PEM certificate in `FILE`; implies --tls")
	f.details.StringVar(&f.key, "tls-key", "", "the PEM key `FILE` of --tls-cert")
	f.details.StringVar(&f.mechanism, "sasl", "", "log in by `MECHANISM`: plain, scram-sha-256 or scram-sha-512")
	f.details.StringVar(&f.user, "sasl-user", "", "log in as `NAME`, with the password in $"+passwordVariable)
	f.details.StringVar(&f.passwordFile, "sasl-password-file", "", "read the password from `FILE` instead")
	cmd.Flags().AddFlagSet(f.details)
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsRequiredTogether("sasl", "sasl-user")
}

// withServer calls use with the cluster, or with nil if none was asked for. It
// then removes what is left there, also after an interrupt.
func (f *brokerFlags) withServer(cmd *cobra.Command, use func(*remote.Server) error) (err error) {
	if !cmd.Flags().Changed("brokers") {
		f.details.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = fmt.Errorf("--%s needs --brokers", flag.Name)
			}
		})
		if err != nil {
			return err
		}
		return use(nil)
	}
	f.config.Brokers = strings.Fields(strings.ReplaceAll(f.brokers, ",", " "))
	if f.config.TLS, err = f.tlsConfig(); err != nil {
		return err
	}
	if f.config.SASL, err = f.login(); err != nil {
		return err
	}
	server, err := remote.Connect(cmd.Context(), f.config)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Using Kafka at %v, in topics and groups named %s*\n", server, server.Prefix())
	err = use(server)
	return errors.Join(err, server.Close())
}

func (f *brokerFlags) tlsConfig() (*tls.Config, error) {
	if !f.tls && f.ca == "" && f.cert == "" {
		return nil, nil
	}
	config := new(tls.Config)
	if f.ca != "" {
		pem, err := textfile.Load(f.ca, maxCredentialMiB)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, fmt.Errorf("--tls-ca: %s holds no PEM certificate", f.ca)
		}
	}
	if f.cert != "" {
		pair, err := tls.LoadX509KeyPair(f.cert, f.key)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (f *brokerFlags) login() (sasl.Mechanism, error) {
	if !f.details.Changed("sasl") && f.passwordFile == "" {
		return nil, nil
	}
	password := os.Getenv(passwordVariable)
	if f.passwordFile != "" {
		text, err := textfile.Load(f.passwordFile, maxCredentialMiB)
		if failure, ok := errors.AsType[*os.PathError](err); ok {
			err = failure.Err // without the path, which may be the password itself
		}
		if err != nil {
			return nil, fmt.Errorf("--sasl-password-file: %w", err)
		}
		password = strings.TrimRight(text, "\n")
	}
	if password == "" {
		return nil, fmt.Errorf("--sasl needs a password: set %s, or give --sasl-password-file", passwordVariable)
	}
	switch auth := (scram.Auth{User: f.user, Pass: password}); strings.ToLower(f.mechanism) {
	case "plain":
		return plain.Auth{User: f.user, Pass: password}.AsMechanism(), nil
	case "scram-sha-256":
		return auth.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return auth.AsSha512Mechanism(), nil
	}
	return nil, errors.New("--sasl takes plain, scram-sha-256 or scram-sha-512")
}
