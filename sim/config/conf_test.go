package config_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func readConf(t *testing.T, text string) (config.Layer, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("job.conf", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.ReadConf("job.conf", slices.Concat(mine, others))
}

const job = `# A comment does not continue. \
spark.executor.cores     4
! auto.offset.reset=none
  auto.offset.reset = latest
auto.offset.reset:e\u0061rli\
    est
sasl.jaas.config=PlainLoginModule required \
    outputs=hunter2;
spark.local.dir C:\users\\
kafka.session.timeout.ms` + "\t6000  " + `
my\ app\=key hunter2
hunter2
group.instance.id=hunter2
spark.speculation false
spark.streaming.blockIntervall 100ms
spring.kafka.consumer.enable-auto-commit=true
receivers=2\`

func TestReadConf(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(job)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": job, "CRLF": strings.ReplaceAll(job, "\n", "\r\n"), "BOM": "\ufeff" + job, "UTF-16": utf16,
	} {
		t.Run(name, func(t *testing.T) {
			l, err := readConf(t, text)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, spec.Config{
				"spark.executor.cores": "4", "auto.offset.reset": "earliest", "kafka.session.timeout.ms": "6000",
				"receivers": "2", "group.instance.id": "hidden", "spark.speculation": "",
			}, l.Values)
			s := resolve(t, l)
			equal(t, []string{
				`job.conf:15: "spark.streaming.blockIntervall" is ignored; did you mean "spark.streaming.blockInterval"?`,
				`job.conf:16: "spring.kafka.consumer.enable-auto-commit" is ignored; did you mean "enable.auto.commit"?`,
			}, s.Notes())
			equal(t, 1, len(s.Unmodelled()))
		})
	}
}

func TestConfErrorsQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"\nauto.offset.reset=latest password=" + secret: "job.conf:2: bad value for auto.offset.reset; use one of earliest, latest",
		"spark-submit \\\n --conf password=" + secret:   "job.conf:1: this is a command line, not a setting; write each setting as KEY=VALUE on a line of its own",
		"PK\x03\x04\x00" + secret:                       "job.conf: the file is not text; save it as UTF-8",
		strings.Repeat("#", spec.MaxFileSize+1):         "job.conf: the file is larger than the limit of 256 KiB; keep only the job's settings",
	} {
		l, err := readConf(t, text)
		if err == nil {
			_, err = config.Resolve(mine, others, l)
		}
		equal(t, want, fmt.Sprint(err))
	}
}

func TestConfWithNothingOfUse(t *testing.T) {
	l, err := readConf(t, "spark.executor.memory 4g\n")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"job.conf has no setting that bears on lost or repeated records"}, l.Notes)
}
