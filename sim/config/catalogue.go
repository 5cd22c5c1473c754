package config

var catalogue = []realSetting{
	{"spark.speculation", "two copies of a task can both write", []string{"false"}},
	{"spark.streaming.concurrentJobs", "a later batch can finish before an earlier one", []string{"1"}},
	{name: "bootstrap.servers"}, {name: "group.id"}, {name: "ssl.*"}, {name: "sasl.*"},
}
