package service

import (
	"errors"
	"os"
	"time"

	"github.com/goccy/go-yaml"
)

type config struct {
	Kafka struct {
		Brokers        []string      `yaml:"brokers"`
		Topic          string        `yaml:"topic"`
		Group          string        `yaml:"group"`
		CommitInterval time.Duration `yaml:"commit_interval"`
	} `yaml:"kafka"`
	Database string `yaml:"database"`
	Health   string `yaml:"health"`
	Workers  int    `yaml:"workers"`
}

func loadConfig(path string) (c config, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := yaml.UnmarshalWithOptions(text, &c, yaml.Strict()); err != nil {
		return c, err
	}
	if c.Workers < 1 {
		return c, errors.New("workers must be at least 1")
	}
	return c, nil
}
