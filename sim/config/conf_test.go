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
		"spark-submit --conf receivers=$" + secret:      "job.conf:1: receivers comes from a variable whose value this file does not show; write the value",
		"N=1\nN=2\nspark-submit --conf receivers=$N":    "job.conf:3: receivers comes from a variable whose value this file does not show; write the value",
		"--conf receivers=1\n--conf receivers=2":        "job.conf:2: receivers has another value on line 1; keep the one that the job uses",
		`Map("auto.offset.reset" -> "latest")`:          "job.conf:1: this looks like code or JSON; write it as auto.offset.reset=VALUE, one setting to a line",
		`  .option('startingOffsets', 'latest')`:        "job.conf:1: this looks like code or JSON; write it as startingOffsets=VALUE, one setting to a line",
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

func TestReadSubmitCommand(t *testing.T) {
	want := spec.Config{"spark.executor.cores": "4", "receivers": "2", "spark.speculation": "hidden"}
	for name, text := range map[string]string{
		"one line":        "spark-submit --executor-cores 4 --conf receivers=2 --conf spark.speculation=true job.jar",
		"from a web page": "spark-submit –executor-cores\u00a04 –conf “receivers=2” —conf spark.speculation=true",
		"options alone":   "--conf spark.executor.cores=4\n--conf=receivers=2\n--conf spark.speculation=true\n",
		"script": `#!/bin/sh
# Don't run this twice.
export CORES="4" && \
nohup "$SPARK_HOME"/bin/spark2-submit --class Job \
  --executor-cores ${CORES} ` + "`# --conf receivers=8 isn't enough`" + `\
#  --conf receivers=9 \
  --conf "spark.driver.extraJavaOptions=-Dpassword=` + secret + ` -Dreceivers=7" \
  --conf spark.ssl.keyPassword='` + secret + `' --conf \
    'receivers=2' \ ` + `
  --conf spark.speculation="$SPECULATE"\
  job.jar --conf job.properties &`,
		"options in a variable": "OPTS=\"--conf receivers=2 --executor-cores 4\"\nMORE='\n--conf spark.speculation=true'\nspark-submit $OPTS $MORE job.jar",
		"properties after it":   "spark-submit --conf receivers=2 job.jar\nspark.executor.cores 4\nspark.speculation = true",
	} {
		t.Run(name, func(t *testing.T) {
			l, err := readConf(t, strings.ReplaceAll(text, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			equal(t, want, l.Values)
			equal(t, 0, len(l.Notes))
		})
	}
}

func FuzzReadConf(f *testing.F) {
	f.Add(job)
	f.Add("A=\"--conf receivers=2\"\nB=$A$A\nspark-submit $A --master='local' `# x` \\\n --conf \"a=b c\"")
	f.Fuzz(func(t *testing.T, text string) {
		l, _ := readConf(t, text+"\n\nssl.key.password="+secret)
		if shown := fmt.Sprint(l.Values, l.Notes); strings.Contains(shown, secret) && !strings.Contains(text, secret) {
			t.Errorf("the password is in %s", shown)
		}
	})
}
